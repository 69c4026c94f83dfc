/* When a rank counts: from MPI_Init to MPI_Finalize, but for pauses. */
#ifndef HPCR_STATS_PROFILE_H
#define HPCR_STATS_PROFILE_H

#include "stats/board.h"
#include "stats/functions.h"

/* Before the host starts. */
void hpcr_profile_prepare(void);

/* Books the time since then to `init`. `board` may be NULL. */
void hpcr_profile_start(hpcr_board *board, hpcr_profile_index *index, hpcr_function init);

void hpcr_profile_pause(void);
void hpcr_profile_resume(void);

/* Ends the rank's wall time. Calls are still counted. */
void hpcr_profile_stop(void);

#endif
