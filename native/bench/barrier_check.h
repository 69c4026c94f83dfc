/* Whether a barrier waits. It has no result to compare, so each rank in turn comes late. */
#ifndef HPCR_BENCH_BARRIER_CHECK_H
#define HPCR_BENCH_BARRIER_CHECK_H

#include "bench/trial.h"

void check_barrier_waits(trial *test, side who);

#endif
