/* The bytes that count for one rank in a collective: what it puts in, or what it gets from a root.
 * Only for a call that succeeded, since only then are its arguments known to be valid. Those that
 * the call ignores are not looked at. */
#ifndef HPCR_MPI_VOLUMES_H
#define HPCR_MPI_VOLUMES_H

#include <stdint.h>

#include "coll/arguments.h"

uint64_t hpcr_collective_bytes(hpcr_collective collective, const hpcr_arguments *arguments);

/* A count for each of some ranks, with one type or with a type each. */
typedef struct {
  const void *counts;
  bool is_large;
  MPI_Datatype type;
  const MPI_Datatype *types;
} hpcr_blocks;

#define HPCR_BLOCKS(counts, ...) \
  ((hpcr_blocks){counts, sizeof *(counts) > sizeof(int), __VA_ARGS__})

/* A gatherv or scatterv, in which `own` is this rank's block and `all` the root's. */
uint64_t hpcr_rooted_bytes(hpcr_side own, hpcr_blocks all, int root, MPI_Comm comm);

/* Of the first `count` blocks. */
uint64_t hpcr_blocks_bytes(hpcr_blocks blocks, int count);

int hpcr_group_size(MPI_Comm comm);
/* The ranks that an alltoall sends to, which across an intercommunicator are the other group's. */
int hpcr_target_count(MPI_Comm comm);
int hpcr_neighbor_count(MPI_Comm comm);

#endif
