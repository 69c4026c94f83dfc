/* One way to run a collective, on a communicator of its own: `ours:RULES:PARAMETERS` through the
 * library, `fixed:...` if its rules leave nothing to race, or `host::PARAMETERS` without the
 * library. RULES are as in HPCR_RULES. PARAMETERS are Open MPI's, as NAME=VALUE with commas
 * between; a VALUE is `true` or `false` for a bool, or else an int. */
#ifndef HPCR_BENCH_ENTRANT_H
#define HPCR_BENCH_ENTRANT_H

#include <stdbool.h>
#include <stddef.h>

#include "bench/sides.h"

enum { MOST_PARAMETERS = 32 };

typedef struct {
  void *storage;
  size_t bytes;
  char other_value[sizeof(int)]; /* the one that is not in force */
} parameter;

typedef struct {
  side who;
  bool may_race;
  bool has_settled_in;
  const char *rules;
  parameter parameters[MOST_PARAMETERS];
  size_t parameter_count;
  MPI_Comm comm;
  size_t settled_below; /* the library's races are over for the sizes so far, up to here */
} entrant;

/* Cuts up `word`, and points into it. */
entrant entrant_parse(char *word);

/* Collective. Between these two, its rules and parameters are in force. */
void entrant_enter(entrant *one);
void entrant_leave(entrant *one);

/* After its first call, and harmless later. */
void entrant_settle_in(entrant *one);

/* Collective. The next entrant_enter starts afresh. */
void entrant_close(entrant *one);

#endif
