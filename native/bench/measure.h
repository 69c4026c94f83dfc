/* Timing a trial on both sides, in alternating rounds. */
#ifndef HPCR_BENCH_MEASURE_H
#define HPCR_BENCH_MEASURE_H

#include "bench/trial.h"
#include "stats/paths.h"

enum { ROUNDS = 15 };

typedef struct {
  double seconds[SIDES][ROUNDS]; /* per call */
  hpcr_path path;                /* the one that most of this rank's timed calls took */
  fault faults[SIDES];           /* the same on all ranks */
} measurement;

measurement measure(trial *test);

#endif
