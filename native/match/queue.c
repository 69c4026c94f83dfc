#include "match/queue.h"

#include "base/bits.h"
#include "match/bins.h"
#include "match/queue_memory.h"
#include "match/scan.h"

/* So many of the newest slots may stay out of the bins: most entries are soon removed. */
enum { MOST_UNFILED = 8 };
enum { FEW_GAPS = 4 * HPCR_LANES, SAMPLES = 8 };

static const hpcr_scan_kernel *kernel;

void hpcr_queue_use_kernel(const hpcr_scan_kernel *chosen) { kernel = chosen; }

const char *hpcr_queue_choose_kernel(const char *simd) {
  const hpcr_scan_kernel *chosen = hpcr_scan_kernel_named(simd);
  if (!chosen) return NULL;
  hpcr_queue_use_kernel(chosen);
  return chosen->name;
}

void hpcr_queue_append(hpcr_queue *queue, hpcr_envelope envelope, uint32_t value) {
  const uint32_t slot = queue->end++;
  queue->size++;
  queue->tags[slot] = envelope.tag;
  queue->sources[slot] = envelope.source;
  queue->values[slot] = value;
}

static bool is_live(const hpcr_queue *queue, uint32_t slot) {
  return queue->tags[slot] != HPCR_GONE;
}

static uint32_t gaps_in(const hpcr_queue *queue) { return queue->end - queue->first - queue->size; }

static bool field_fits(int32_t field, int32_t asked) {
  return field == asked || field == HPCR_ANY || asked == HPCR_ANY;
}

/* `slot` is live, or `query` has no wildcard. */
HPCR_INLINE bool fits(const hpcr_queue *queue, uint32_t slot, hpcr_envelope query) {
  return field_fits(queue->tags[slot], query.tag) && field_fits(queue->sources[slot], query.source);
}

/* The entries before `slot`, which is not the first. Gaps cluster, as behind one receive that waits
 * for ever, so it samples them, at places that fall in with no regular pattern. */
static uint32_t estimate_passed(const hpcr_queue *queue, uint32_t slot) {
  if (!gaps_in(queue)) return slot - queue->first;
  if (slot == queue->end - 1) return queue->size - 1;
  const uint32_t second = queue->first + 1;
  const uint64_t between = slot - second;
  if (!between) return 1;
  static const uint8_t places[SAMPLES] = {13, 53, 73, 113, 149, 173, 211, 239}; /* of 256 */
  uint32_t live = 0;
  for (size_t i = 0; i < SAMPLES; i++) {
    live += is_live(queue, second + (uint32_t)(between * places[i] >> 8));
  }
  const size_t least = between - hpcr_min(between, gaps_in(queue));
  return (uint32_t)hpcr_min(1 + hpcr_max(between * live / SAMPLES, least), queue->size - 1);
}

static const hpcr_scan_kernel *current_kernel(void) {
  if (HPCR_UNLIKELY(!kernel)) hpcr_queue_choose_kernel(NULL);
  return kernel;
}

/* False if the queue is too short for bins. */
static bool prepare_bins(hpcr_queue *queue) {
  if (!queue->bin_count && queue->size <= current_kernel()->deepest) return false;
  if (!queue->bin_count || queue->end - queue->filed > MOST_UNFILED) hpcr_bins_catch_up(queue);
  return true;
}

static uint32_t search_by_bins(const hpcr_queue *queue, hpcr_envelope query) {
  uint32_t slot = hpcr_bins_find(queue, query);
  if (slot != HPCR_NO_SLOT) return slot;
  slot = queue->filed;
  while (slot < queue->end && !fits(queue, slot, query)) slot++;
  return slot;
}

/* Returns `end` if nothing fits. */
static __attribute__((noinline)) uint32_t search(hpcr_queue *queue, hpcr_envelope query) {
  if (!hpcr_has_wildcard(query) && prepare_bins(queue)) return search_by_bins(queue, query);
  return current_kernel()->scan(queue->tags, queue->sources, queue->first, queue->end, query);
}

hpcr_found hpcr_queue_find(hpcr_queue *queue, hpcr_envelope query) {
  if (!queue->size) return (hpcr_found){0};
  const bool is_head = fits(queue, queue->first, query);
  const uint32_t slot = is_head ? queue->first : search(queue, query);
  if (slot == queue->end) return (hpcr_found){.passed = queue->size};
  return (hpcr_found){.is_found = true,
                      .slot = slot,
                      .value = queue->values[slot],
                      .passed = is_head ? 0 : estimate_passed(queue, slot)};
}

/* Gaps slow a scan. Bins ignore them, and would have to be built again. */
static bool is_sparse(const hpcr_queue *queue) {
  return gaps_in(queue) > (size_t)queue->size * (queue->bin_count ? 15 : 1) + FEW_GAPS;
}

static void remove_slot(hpcr_queue *queue, uint32_t slot) {
  if (--queue->size == 0) {
    hpcr_queue_clear(queue);
    return;
  }
  if (slot < queue->filed) hpcr_bins_remove(queue, slot);
  queue->tags[slot] = queue->sources[slot] = HPCR_GONE;
  if (slot == queue->first) {
    do slot++;
    while (!is_live(queue, slot));
    queue->first = slot;
    if (queue->filed < slot) queue->filed = slot;
  } else if (slot == queue->end - 1) {
    while (!is_live(queue, slot - 1)) slot--;
    queue->end = slot;
    if (queue->filed > slot) queue->filed = slot;
  }
  if (HPCR_UNLIKELY(is_sparse(queue))) hpcr_queue_compact(queue);
}

void hpcr_queue_remove(hpcr_queue *queue, hpcr_found found) { remove_slot(queue, found.slot); }

void hpcr_queue_cancel(hpcr_queue *queue, hpcr_envelope envelope, uint32_t value) {
  const bool has_bins = prepare_bins(queue);
  uint32_t slot = has_bins ? hpcr_bins_find_value(queue, envelope, value) : HPCR_NO_SLOT;
  for (uint32_t i = queue->filed; slot == HPCR_NO_SLOT && i < queue->end; i++) {
    if (queue->values[i] == value && queue->tags[i] == envelope.tag &&
        queue->sources[i] == envelope.source) {
      slot = i;
    }
  }
  if (slot != HPCR_NO_SLOT) remove_slot(queue, slot);
}

void hpcr_queue_visit(const hpcr_queue *queue, hpcr_direction direction,
                      bool (*visit)(uint32_t value, void *state), void *state) {
  for (uint32_t i = 0; i < queue->end - queue->first; i++) {
    const uint32_t slot = direction == HPCR_OLDEST_FIRST ? queue->first + i : queue->end - 1 - i;
    if (is_live(queue, slot) && !visit(queue->values[slot], state)) return;
  }
}

void hpcr_queue_retain(hpcr_queue *queue, bool (*stays)(uint32_t value)) {
  for (uint32_t slot = queue->first; slot < queue->end; slot++) {
    if (!is_live(queue, slot) || stays(queue->values[slot])) continue;
    queue->tags[slot] = HPCR_GONE;
    queue->size--;
  }
  hpcr_queue_compact(queue);
}

size_t hpcr_queue_oldest(const hpcr_queue *queue, hpcr_envelope *envelopes, size_t most) {
  size_t count = 0;
  const size_t end = hpcr_min(queue->end, queue->first + most + FEW_GAPS);
  for (uint32_t slot = queue->first; slot < end && count < most; slot++) {
    if (!is_live(queue, slot)) continue;
    envelopes[count++] = (hpcr_envelope){queue->sources[slot], queue->tags[slot]};
  }
  return count;
}
