/* A bin chains the newest entries of its envelopes through `next_envelope`. The entries of one
 * envelope form a ring through `next_alike`, from old to new and back to the oldest. So however
 * many share an envelope, they are one step to the others in their bin. */
#include "match/bins.h"

#include <string.h>

#include "base/bits.h"
#include "match/scan.h"

enum { EXACT = 1, ANY_SOURCE = 2, ANY_TAG = 4, ANY_OF_BOTH = 8 };

static uint32_t shape_of(hpcr_envelope envelope) {
  if (envelope.source == HPCR_ANY) return envelope.tag == HPCR_ANY ? ANY_OF_BOTH : ANY_SOURCE;
  return envelope.tag == HPCR_ANY ? ANY_TAG : EXACT;
}

/* The link to the envelope's newest entry, or else the empty one that ends its bin. */
HPCR_INLINE uint32_t *link_to(const hpcr_queue *queue, hpcr_envelope envelope) {
  const uint64_t key = (uint64_t)(uint32_t)envelope.source << 32 | (uint32_t)envelope.tag;
  uint32_t *link = &queue->bins[hpcr_scatter(key, 32) * queue->bin_count >> 32];
  while (*link != HPCR_NO_SLOT &&
         (queue->tags[*link] != envelope.tag || queue->sources[*link] != envelope.source)) {
    link = &queue->next_envelope[*link];
  }
  return link;
}

static void file(hpcr_queue *queue, uint32_t slot) {
  const hpcr_envelope envelope = {queue->sources[slot], queue->tags[slot]};
  uint32_t *link = link_to(queue, envelope);
  const uint32_t newest = *link;
  if (newest == HPCR_NO_SLOT) {
    queue->next_envelope[slot] = HPCR_NO_SLOT;
    queue->next_alike[slot] = slot;
    queue->shapes |= shape_of(envelope);
  } else {
    queue->next_envelope[slot] = queue->next_envelope[newest];
    queue->next_alike[slot] = queue->next_alike[newest];
    queue->next_alike[newest] = slot;
  }
  *link = slot;
}

void hpcr_bins_catch_up(hpcr_queue *queue) {
  if (queue->size > queue->bin_count) {
    /* By the size, lest a queue that was once deep pay for that ever after. */
    queue->bin_count = (uint32_t)hpcr_min(4 * (size_t)queue->size, queue->capacity);
    memset(queue->bins, 0xff, queue->bin_count * sizeof *queue->bins);
    queue->filed = queue->first;
    queue->shapes = 0;
  }
  for (uint32_t slot = queue->filed; slot < queue->end; slot++) {
    if (queue->tags[slot] != HPCR_GONE) file(queue, slot);
  }
  queue->filed = queue->end;
}

HPCR_INLINE uint32_t older_of(uint32_t slot, const hpcr_queue *queue, hpcr_envelope envelope) {
  const uint32_t newest = *link_to(queue, envelope);
  return newest == HPCR_NO_SLOT ? slot : (uint32_t)hpcr_min(slot, queue->next_alike[newest]);
}

uint32_t hpcr_bins_find(const hpcr_queue *queue, hpcr_envelope query) {
  const uint32_t shapes = queue->shapes;
  uint32_t slot = HPCR_NO_SLOT;
  if (shapes & EXACT) slot = older_of(slot, queue, query);
  if (shapes & ANY_SOURCE) slot = older_of(slot, queue, (hpcr_envelope){HPCR_ANY, query.tag});
  if (shapes & ANY_TAG) slot = older_of(slot, queue, (hpcr_envelope){query.source, HPCR_ANY});
  if (shapes & ANY_OF_BOTH) slot = older_of(slot, queue, (hpcr_envelope){HPCR_ANY, HPCR_ANY});
  return slot;
}

uint32_t hpcr_bins_find_value(const hpcr_queue *queue, hpcr_envelope envelope, uint32_t value) {
  const uint32_t newest = *link_to(queue, envelope);
  if (newest == HPCR_NO_SLOT) return HPCR_NO_SLOT;
  uint32_t slot = newest;
  do {
    slot = queue->next_alike[slot];
    if (queue->values[slot] == value) return slot;
  } while (slot != newest);
  return HPCR_NO_SLOT;
}

void hpcr_bins_remove(hpcr_queue *queue, uint32_t slot) {
  uint32_t *link = link_to(queue, (hpcr_envelope){queue->sources[slot], queue->tags[slot]});
  uint32_t before = *link;
  while (queue->next_alike[before] != slot) before = queue->next_alike[before];
  if (before == slot) {
    *link = queue->next_envelope[slot];
    return;
  }
  queue->next_alike[before] = queue->next_alike[slot];
  if (*link == slot) {
    queue->next_envelope[before] = queue->next_envelope[slot];
    *link = before;
  }
}
