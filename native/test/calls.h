/* Any of the collectives by one set of arguments, for tests that treat them all alike. */
#ifndef HPCR_TEST_CALLS_H
#define HPCR_TEST_CALLS_H

#include "test/harness.h"

typedef struct {
  void *in; /* a broadcast's root sends from `out` */
  void *out;
  int count;
  MPI_Datatype type;
  MPI_Op op;
  int root;
  MPI_Comm comm;
} call_arguments;

enum { MOST_RANKS = 8 };

int call_collective(hpcr_collective collective, bool on_host, call_arguments given);

/* One call on `count` ints a block, checked element by element. `in` and `out` have room for a
 * block from each rank. Returns the path that it took, unless other threads are counting too. */
hpcr_path check_collective_in(hpcr_collective collective, MPI_Comm comm, int count, int root,
                              int *in, int *out);
hpcr_path check_collective(hpcr_collective collective, MPI_Comm comm, int count, int root);

#define FOR_EACH_COLLECTIVE(collective) \
  for (hpcr_collective collective = 0; collective < HPCR_COLLECTIVE_COUNT; collective++)

#endif
