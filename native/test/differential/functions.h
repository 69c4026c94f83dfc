/* The ten collectives twice: as a program reaches them, and the host's own. */
#ifndef HPCR_TEST_DIFFERENTIAL_FUNCTIONS_H
#define HPCR_TEST_DIFFERENTIAL_FUNCTIONS_H

#include <mpi.h>

#include "stats/counters.h"

#define WITH_COUNTS(X, form) \
  X(Bcast##form)             \
  X(Reduce##form)            \
  X(Allreduce##form)         \
  X(Gather##form)            \
  X(Scatter##form)           \
  X(Allgather##form) X(Allgatherv##form) X(Alltoall##form) X(Reduce_scatter_block##form)
#if MPI_VERSION >= 4
#define FUNCTIONS(X) X(Barrier) WITH_COUNTS(X, ) WITH_COUNTS(X, _c)
#else
#define FUNCTIONS(X) X(Barrier) WITH_COUNTS(X, )
#endif

typedef struct {
#define FIELD(name) __typeof__(&MPI_##name) name;
  FUNCTIONS(FIELD)
#undef FIELD
} functions;

extern const functions ours;
extern functions host;
extern __typeof__(&hpcr_own_counters) own_counters;

/* The library may be linked or preloaded. */
void functions_bind(void);

#endif
