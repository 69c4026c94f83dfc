/* Receives or messages in the order of their coming. Either the entries have wildcards, or the
 * queries do, and never both. */
#ifndef HPCR_MATCH_QUEUE_H
#define HPCR_MATCH_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HPCR_ANY = -1 };

/* Each is HPCR_ANY, or from 0 to INT32_MAX. */
typedef struct {
  int32_t source;
  int32_t tag;
} hpcr_envelope;

/* All zeros is an empty one. Only `size` is for its users to read. */
typedef struct {
  uint32_t size;
  /* The entries lie in [first, end), oldest first, with gaps between them but none at the ends. */
  uint32_t first;
  uint32_t end;
  uint32_t capacity;
  int32_t *tags;
  int32_t *sources;
  uint32_t *values;
  /* Those in [first, filed) are in the bins too. */
  uint32_t filed;
  uint32_t bin_count; /* 0 while there are no bins */
  uint32_t shapes;    /* which combinations of wildcards the bins may hold */
  uint32_t *bins;
  uint32_t *next_envelope;
  uint32_t *next_alike;
  void *block;
} hpcr_queue;

/* Lasts until the queue changes, which a reserve may do and a find does not. */
typedef struct {
  bool is_found;
  uint32_t slot;
  uint32_t value;
  uint32_t passed; /* about so many entries are older; all of them if none was found */
} hpcr_found;

/* `simd` is avx512, avx2, portable, or NULL for the default. Returns the name of the kernel that
 * all queues now use, or NULL if the processor lacks it. */
const char *hpcr_queue_choose_kernel(const char *simd);

/* Makes room for so many appends, whatever is removed in between. False if memory ran out. */
bool hpcr_queue_reserve(hpcr_queue *queue, size_t more);
void hpcr_queue_append(hpcr_queue *queue, hpcr_envelope envelope, uint32_t value);

/* The oldest entry that fits. */
hpcr_found hpcr_queue_find(hpcr_queue *queue, hpcr_envelope query);
void hpcr_queue_remove(hpcr_queue *queue, hpcr_found found);

/* Removes the entry that was appended with just these two. */
void hpcr_queue_cancel(hpcr_queue *queue, hpcr_envelope envelope, uint32_t value);

/* Goes on while `visit` returns true. The queue must not change meanwhile. */
typedef enum { HPCR_OLDEST_FIRST, HPCR_NEWEST_FIRST } hpcr_direction;
void hpcr_queue_visit(const hpcr_queue *queue, hpcr_direction direction,
                      bool (*visit)(uint32_t value, void *state), void *state);

void hpcr_queue_retain(hpcr_queue *queue, bool (*stays)(uint32_t value));

/* Returns how many it wrote. It stops early rather than walk over many gaps. */
size_t hpcr_queue_oldest(const hpcr_queue *queue, hpcr_envelope *envelopes, size_t most);

/* Both empty it; the first keeps its memory. */
void hpcr_queue_clear(hpcr_queue *queue);
void hpcr_queue_release(hpcr_queue *queue);

#endif
