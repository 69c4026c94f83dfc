/* Whom a rank exchanged data with. */
#ifndef HPCR_RANK_TRAFFIC_H
#define HPCR_RANK_TRAFFIC_H

#include <stdio.h>

#include "stats/board.h"

/* Writes the members "sent" and "fetched" of a profile. False if memory ran out. */
bool hpcr_write_traffic(FILE *message, int board_fd, const hpcr_entry *entry, int job_ranks);

#endif
