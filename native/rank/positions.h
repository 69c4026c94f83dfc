/* Where a rank's threads are in MPI. */
#ifndef HPCR_RANK_POSITIONS_H
#define HPCR_RANK_POSITIONS_H

#include "stats/board.h"

/* The members "wallNs" and "threads" of a profile, as of now. The caller frees it. NULL if memory
 * ran out. */
char *hpcr_describe_moment(int board_fd, const hpcr_entry *entry);

#endif
