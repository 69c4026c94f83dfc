/* A rank's profile as a message; src/launch/rank-profile.ts has the fields. */
#ifndef HPCR_RANK_PROFILE_H
#define HPCR_RANK_PROFILE_H

#include "stats/board.h"

/* As of now. False if the rank has not begun to count. */
bool hpcr_send_profile(int board_fd, const hpcr_entry *entry, int job_ranks);

#endif
