/* Where a rank's threads are in MPI. */
#ifndef HPCR_RANK_POSITIONS_H
#define HPCR_RANK_POSITIONS_H

#include <stdio.h>

#include "stats/board.h"

/* Writes the members "threads" and "hasMoreThreads" of a profile. */
void hpcr_write_threads(FILE *message, int board_fd, const hpcr_entry *entry);

#endif
