/* How to call each collective, and the shape of its buffers. */
#ifndef HPCR_BENCH_COLLECTIVES_H
#define HPCR_BENCH_COLLECTIVES_H

#include <stdbool.h>

#include "base/collectives.h"
#include "bench/sides.h"

typedef struct {
  void *input;
  void *output;
  int count;   /* in one block */
  int *counts; /* allgatherv's */
  int *displacements;
  MPI_Datatype type;
  MPI_Op op;
  MPI_Comm comm; /* MPI_COMM_WORLD, or a duplicate */
  int root;
  bool is_root;
} call_arguments;

typedef enum { NO_ROOT, FROM_ROOT, TO_ROOT } direction;

typedef struct {
  void (*call)(const mpi_functions *mpi, const call_arguments *with);
  direction direction;
  bool reduces;
  bool splits_input; /* the input has a block for each rank */
  bool joins_output; /* the output has a block from each rank */
} collective;

extern const collective collectives[HPCR_COLLECTIVE_COUNT];

#endif
