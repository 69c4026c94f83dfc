/* The memory behind a rank's profile: ledgers for its threads and entries for their peers, taken
 * from the board's file as they are needed. A script's next MPI program carries on in the same
 * ones. */
#ifndef HPCR_STATS_BOOKS_H
#define HPCR_STATS_BOOKS_H

#include "stats/board.h"
#include "stats/ledger.h"

/* NULL until hpcr_books_ledger has been asked for it. */
extern hpcr_ledger *hpcr_ledgers[HPCR_MOST_LEDGERS];

/* Without a board, the memory is the process's own. */
void hpcr_books_open(hpcr_board *board, hpcr_profile_index *index);

/* If memory runs out these return NULL, and the profile is marked as incomplete. */
hpcr_ledger *hpcr_books_ledger(size_t number);
hpcr_peer *hpcr_books_peer(uint32_t writer, int rank);

void hpcr_books_note_loss(void);

#endif
