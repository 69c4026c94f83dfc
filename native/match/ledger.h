/* Keeps the rank's ledger. */
#ifndef HPCR_MATCH_LEDGER_H
#define HPCR_MATCH_LEDGER_H

#include "match/state.h"

/* So many more receives are held, or messages kept; the number may be negative. */
static inline void hpcr_count_held(ptrdiff_t more) {
  hpcr_matcher.ledger->posted.waiting = hpcr_matcher.held += (size_t)more;
  hpcr_matcher.ledger->are_lists_current = false;
}

static inline void hpcr_count_kept(ptrdiff_t more) {
  hpcr_matcher.ledger->unexpected.waiting = hpcr_matcher.kept += (size_t)more;
  hpcr_matcher.ledger->are_lists_current = false;
}

static inline void hpcr_count_entry(hpcr_queue_ledger *ledger, const hpcr_queue *queue) {
  ledger->entered++;
  if (queue->size > ledger->deepest) ledger->deepest = queue->size;
}

static inline void hpcr_count_search(hpcr_queue_ledger *ledger, hpcr_found found) {
  ledger->searches++;
  ledger->passed += found.passed;
}

/* Before a wait that a time-out may end. */
void hpcr_list_what_waits(void);

#endif
