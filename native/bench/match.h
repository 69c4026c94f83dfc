/* hpcr-bench match DEPTH...
 *
 * Times bench/match_cases.h on both sides in alternating rounds, and then bench/queues.h. Rank 0
 * prints a line for each case and depth; src/measure/match/output.ts has the fields. */
#ifndef HPCR_BENCH_MATCH_H
#define HPCR_BENCH_MATCH_H

#include <stdbool.h>

/* Returns whether every payload was right, on both ranks. */
bool run_match(char **depths, int rank, int ranks);

#endif
