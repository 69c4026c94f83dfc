/* A rank's profile as a message; src/launch/rank-profile.ts has the fields. */
#ifndef HPCR_RANK_PROFILE_H
#define HPCR_RANK_PROFILE_H

#include "stats/board.h"

/* Sends nothing if the rank never began to count. `moment` is from hpcr_describe_moment, or NULL
 * for now. */
void hpcr_send_profile(int board_fd, const hpcr_entry *entry, int job_ranks, const char *moment);

#endif
