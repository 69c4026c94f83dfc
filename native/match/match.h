/* Message matching for programs whose queues are deep; docs/matching.md has the design. */
#ifndef HPCR_MATCH_MATCH_H
#define HPCR_MATCH_MATCH_H

#include "stats/matching.h"

/* Before the host's MPI_Init. */
void hpcr_match_prepare(void);

/* After it, and collective if hpcr_private_world is open. */
void hpcr_match_start(hpcr_match_ledger *ledger);

/* A session may be used by several threads at once, whatever MPI_Init has granted. */
void hpcr_match_note_session(void);

#endif
