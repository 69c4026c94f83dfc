/* hpcr-bench TYPE OP --contest SECONDS PATIENCE ROUNDS TRACE ENTRANT... NAME HEAT... [NAME HEAT...]
 *
 * Times entrants (bench/entrant.h) against one another. A HEAT is BYTES,I,J...: a size, and the
 * numbers of its entrants. Entrants and heats count from 0, and a collective's sizes ascend. The
 * collectives share SECONDS, and heats for which time or memory is short are left out. */
#ifndef HPCR_BENCH_CONTEST_H
#define HPCR_BENCH_CONTEST_H

#include "bench/pattern.h"
#include "bench/room.h"

/* `words` follow --contest. */
void run_contest(char **words, pattern *data, room tightest);

#endif
