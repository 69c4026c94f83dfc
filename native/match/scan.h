/* The search of flat arrays of tags and sources, one kernel for each instruction set. */
#ifndef HPCR_MATCH_SCAN_H
#define HPCR_MATCH_SCAN_H

#include "match/queue.h"

/* HPCR_GONE is the tag and the source of a removed entry, which nothing fits. */
enum { HPCR_LANES = 16, HPCR_GONE = INT32_MIN };

/* Returns the first slot of [from, to) that fits, or else `to`. It reads whole groups of
 * HPCR_LANES, so the arrays' length is a multiple of that. */
typedef uint32_t hpcr_scan_fn(const int32_t *tags, const int32_t *sources, uint32_t from,
                              uint32_t to, hpcr_envelope query);

hpcr_scan_fn hpcr_scan_avx512, hpcr_scan_avx2, hpcr_scan_portable;

typedef struct {
  const char *name;
  bool (*is_supported)(void);
  hpcr_scan_fn *scan;
  uint32_t deepest; /* beyond so many entries, the bins are quicker */
} hpcr_scan_kernel;

/* The best if `name` is NULL. Returns NULL if the processor lacks it. */
const hpcr_scan_kernel *hpcr_scan_kernel_named(const char *name);

/* Makes all queues use `kernel`, which must last; NULL is the default. */
void hpcr_queue_use_kernel(const hpcr_scan_kernel *kernel);

static inline bool hpcr_has_wildcard(hpcr_envelope envelope) {
  return envelope.source == HPCR_ANY || envelope.tag == HPCR_ANY;
}

#endif
