/* A rank's counters. Calls and bytes are exact; see stats/timer.h for time. */
#ifndef HPCR_STATS_COUNTERS_H
#define HPCR_STATS_COUNTERS_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/collectives.h"
#include "stats/paths.h"

typedef struct {
  _Atomic uint64_t calls;
  _Atomic uint64_t bytes;
  _Atomic uint64_t ns;
} hpcr_tally;

typedef struct {
  hpcr_tally calls[HPCR_COLLECTIVE_COUNT][HPCR_PATH_COUNT];
  /* The steps of calls across nodes, inside a node and between leaders. HPCR_PATH_RULE stands for
   * the host's blocking function. */
  _Atomic uint64_t node_steps[HPCR_PATH_COUNT];
  _Atomic uint64_t leader_steps[HPCR_PATH_COUNT];
} hpcr_counters;

/* Exported, so that benchmarks and tests can tell which path ran. Not a stable interface. */
const hpcr_counters *hpcr_own_counters(void);

#endif
