/* Several entrants at one collective and size, in alternating rounds. */
#ifndef HPCR_BENCH_HEAT_H
#define HPCR_BENCH_HEAT_H

#include "bench/entrant.h"
#include "bench/trial.h"

enum { MOST_IN_A_HEAT = 64, MOST_ROUNDS = 32 };

typedef struct {
  size_t number;
  size_t rounds;
  unsigned patience_seconds; /* a rank whose turn takes longer dies of SIGALRM */
  bool is_traced;            /* each turn is announced, so that a crash can be laid at its door */
  size_t count;
  entrant *entrants[MOST_IN_A_HEAT];
} heat;

/* Rank 0 prints each entrant's microseconds per call in each round, or null for wrong results. */
void heat_run(const heat *plan, trial *test);

#endif
