/* Ways to keep a matching queue, behind one interface. One of them is open at a time. */
#ifndef HPCR_BENCH_QUEUES_RIVALS_H
#define HPCR_BENCH_QUEUES_RIVALS_H

#include "match/scan.h"

#define NO_MATCH UINT32_MAX

enum { MOST_RIVALS = 6 };

typedef struct rival {
  const char *name;
  hpcr_scan_kernel kernel;
  void (*open)(const struct rival *self, size_t most_entries);
  void (*append)(hpcr_envelope envelope, uint32_t value);
  /* Removes the oldest entry that fits and returns its value, or NO_MATCH. Queries are exact. */
  uint32_t (*take)(hpcr_envelope query);
  void (*close)(void);
} rival;

/* Those that this processor can run; returns how many. */
size_t list_rivals(rival rivals[MOST_RIVALS]);

#endif
