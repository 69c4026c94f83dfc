/* A hash index over a queue's older entries, built only when a search needs it. An entry with
 * wildcards is filed under its envelope as it stands, so an exact query has at most four envelopes
 * to look up, and the lowest slot among them is the oldest match. */
#ifndef HPCR_MATCH_BINS_H
#define HPCR_MATCH_BINS_H

#include "match/queue.h"

#define HPCR_NO_SLOT UINT32_MAX

/* Files the entries from `filed` to `end`. */
void hpcr_bins_catch_up(hpcr_queue *queue);

/* These two return a slot below `filed`, or HPCR_NO_SLOT. `query` has no wildcard. */
uint32_t hpcr_bins_find(const hpcr_queue *queue, hpcr_envelope query);
uint32_t hpcr_bins_find_value(const hpcr_queue *queue, hpcr_envelope envelope, uint32_t value);

/* Takes one step for each older entry with the same envelope, so none after hpcr_bins_find. */
void hpcr_bins_remove(hpcr_queue *queue, uint32_t slot);

static inline void hpcr_bins_forget(hpcr_queue *queue) {
  queue->filed = queue->first;
  queue->bin_count = 0;
}

#endif
