/* What this launch's settings ask for, read apart from the library that they judge. */
#ifndef HPCR_TEST_DIFFERENTIAL_WISHES_H
#define HPCR_TEST_DIFFERENTIAL_WISHES_H

#include <stddef.h>

#include "base/collectives.h"
#include "stats/paths.h"

/* A forced algorithm or a rule. HPCR_PATH_RULE stands for `host`. */
typedef struct {
  hpcr_collective collective;
  hpcr_level level;
  size_t least_ranks;
  size_t most_ranks;
  size_t least_bytes;
  size_t most_bytes;
  hpcr_path algorithm;
} wish;

extern wish wishes[];
extern size_t wish_count;
extern bool wishes_reproducible;

void wishes_read(void);

/* HPCR_PATH_OPEN where the built-in rules decide. */
hpcr_path wished_for(hpcr_collective collective, hpcr_level level, int ranks, size_t bytes);

hpcr_level level_of(hpcr_path algorithm);

#endif
