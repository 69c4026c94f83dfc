/* Whether single copy beats staging depends on the processor, the kernel and the page size, so the
 * first large calls of each size time both. All algorithms give the same bits, so this is safe. */
#ifndef HPCR_COLL_RACE_H
#define HPCR_COLL_RACE_H

#include <stdbool.h>

#include "base/bits.h"

/* Sizes from 256 KiB, one class for each factor of four; the last class is open-ended. */
enum { HPCR_RACE_FROM_LOG2 = 18, HPCR_RACE_CLASSES = 5, HPCR_RACE_HEATS = 6 };

typedef struct {
  unsigned heats;
  float best_ns_per_byte[2]; /* staged, single copy */
} hpcr_race_class;

typedef struct {
  hpcr_race_class classes[HPCR_RACE_CLASSES];
} hpcr_race;

static inline bool hpcr_race_applies(size_t bytes) { return bytes >> HPCR_RACE_FROM_LOG2 != 0; }

static inline hpcr_race_class *hpcr_race_class_of(hpcr_race *race, size_t bytes) {
  return &race->classes[hpcr_min((hpcr_log2_down(bytes) - HPCR_RACE_FROM_LOG2) / 2,
                                 HPCR_RACE_CLASSES - 1)];
}

/* Single copy must win clearly: a few timings are noisy, and the verdict is final. */
static inline bool hpcr_race_picks_single_copy(const hpcr_race_class *size_class) {
  if (size_class->heats < HPCR_RACE_HEATS) return size_class->heats % 2 == 1;
  return size_class->best_ns_per_byte[1] < 0.85F * size_class->best_ns_per_byte[0];
}

static inline void hpcr_race_record(hpcr_race_class *size_class, size_t bytes, uint64_t ns) {
  if (size_class->heats >= HPCR_RACE_HEATS) return;
  float *best = &size_class->best_ns_per_byte[size_class->heats % 2];
  float ns_per_byte = (float)ns / (float)bytes;
  if (size_class->heats < 2 || ns_per_byte < *best) *best = ns_per_byte;
  size_class->heats++;
}

#endif
