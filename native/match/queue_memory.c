/* A queue's six arrays share one block, of 24 bytes a slot. It grows to 7/4 of the entries, which
 * makes 42 bytes an entry, and only when the queue is deeper than ever before. */
#include "match/queue_memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "match/bins.h"
#include "match/scan.h"

enum { ARRAYS = 6, FEWEST_SLOTS = 2 * HPCR_LANES };

/* Slots must fit 32 bits, and bytes a size_t. */
static size_t most_entries(void) { return hpcr_min((size_t)1 << 30, SIZE_MAX / 64); }

/* A quarter stays spare, so that compaction is rare. */
static bool is_roomy(const hpcr_queue *queue, size_t entries) {
  return entries <= queue->capacity - queue->capacity / 4;
}

void hpcr_queue_compact(hpcr_queue *queue) {
  const uint32_t end = queue->end;
  uint32_t to = 0;
  for (uint32_t from = queue->first; from < end; from++) {
    const int32_t tag = queue->tags[from];
    queue->tags[to] = tag;
    queue->sources[to] = queue->sources[from];
    queue->values[to] = queue->values[from];
    to += tag != HPCR_GONE;
  }
  queue->first = 0;
  queue->end = to;
  hpcr_bins_forget(queue);
}

/* Leaves the queue as it was if memory ran out. With realloc, a large block is never held twice. */
static void grow(hpcr_queue *queue, size_t entries) {
  const size_t slots = hpcr_max(hpcr_align_up(entries * 7 / 4, HPCR_LANES), FEWEST_SLOTS);
  const size_t old_offset = (uintptr_t)queue->tags - (uintptr_t)queue->block;
  char *block = realloc(queue->block, ARRAYS * slots * sizeof(int32_t) + HPCR_CACHE_LINE);
  if (!block) return;
  const int32_t *old = (const int32_t *)(block + old_offset);
  /* Each group of lanes gets a cache line of its own. */
  int32_t *arrays = (int32_t *)(block + -(uintptr_t)block % HPCR_CACHE_LINE);
  for (size_t i = 3; i-- > 0;) {
    memmove(arrays + i * slots, old + i * queue->capacity, queue->end * sizeof *old);
  }
  queue->block = block;
  queue->capacity = (uint32_t)slots;
  queue->tags = arrays;
  queue->sources = arrays + slots;
  queue->values = (uint32_t *)(arrays + 2 * slots);
  queue->next_alike = queue->values + slots;
  queue->next_envelope = queue->next_alike + slots;
  queue->bins = queue->next_envelope + slots;
  /* A scan reads past the end, and memory checkers would report that. */
  memset(queue->tags + queue->end, 0, (slots - queue->end) * sizeof *queue->tags);
  memset(queue->sources + queue->end, 0, (slots - queue->end) * sizeof *queue->sources);
  hpcr_bins_forget(queue);
}

static __attribute__((noinline)) bool make_room(hpcr_queue *queue, size_t more) {
  if (more > most_entries() || queue->size + more > most_entries()) return false;
  const size_t entries = queue->size + more;
  if (!is_roomy(queue, entries)) grow(queue, entries);
  if (entries > queue->capacity) return false;
  if (more > queue->capacity - queue->end) hpcr_queue_compact(queue);
  return true;
}

bool hpcr_queue_reserve(hpcr_queue *queue, size_t more) {
  if (more <= queue->capacity - queue->end && is_roomy(queue, queue->size + more)) return true;
  return make_room(queue, more);
}

void hpcr_queue_clear(hpcr_queue *queue) {
  queue->size = queue->first = queue->end = 0;
  hpcr_bins_forget(queue);
}

void hpcr_queue_release(hpcr_queue *queue) {
  free(queue->block);
  *queue = (hpcr_queue){0};
}
