/* Whether single copy beats staging depends on the processor, the kernel and the page size, so the
 * first large calls of each size time both. All algorithms give the same bits, so this is safe. */
#ifndef HPCR_COLL_NODE_RACE_H
#define HPCR_COLL_NODE_RACE_H

#include <stdbool.h>

#include "base/bits.h"

/* One class for each factor of four from 16 KiB; the first and the last are open-ended. */
enum { HPCR_RACE_FROM_LOG2 = 14, HPCR_RACE_CLASSES = 7, HPCR_RACE_HEATS = 6 };

typedef struct {
  unsigned char heats;
  bool single_copy_won;
  float best_ns_per_byte[2]; /* staged, single copy */
} hpcr_race_class;

typedef struct {
  hpcr_race_class classes[HPCR_RACE_CLASSES];
} hpcr_race;

static inline hpcr_race_class *hpcr_race_class_of(hpcr_race *race, size_t bytes) {
  return &race->classes[hpcr_min(hpcr_log2_down(bytes >> HPCR_RACE_FROM_LOG2 | 1) / 2,
                                 HPCR_RACE_CLASSES - 1)];
}

static inline bool hpcr_race_is_over(const hpcr_race_class *size_class) {
  return size_class->heats == HPCR_RACE_HEATS;
}

static inline bool hpcr_race_picks_single_copy(const hpcr_race_class *size_class) {
  return hpcr_race_is_over(size_class) ? size_class->single_copy_won : size_class->heats % 2 == 1;
}

/* Single copy must win clearly: a few timings are noisy, and the verdict is final. */
static inline void hpcr_race_record(hpcr_race_class *size_class, size_t bytes, uint64_t ns) {
  float *best = size_class->best_ns_per_byte;
  const float ns_per_byte = (float)ns / (float)bytes;
  const unsigned heat = size_class->heats++;
  if (heat < 2 || ns_per_byte < best[heat % 2]) best[heat % 2] = ns_per_byte;
  size_class->single_copy_won = best[1] < 0.85F * best[0];
}

#endif
