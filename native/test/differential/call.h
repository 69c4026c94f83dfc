/* One collective call, made twice on the same data: to the library, and to the host. */
#ifndef HPCR_TEST_DIFFERENTIAL_CALL_H
#define HPCR_TEST_DIFFERENTIAL_CALL_H

#include "test/differential/functions.h"
#include "test/differential/group.h"
#include "test/differential/reduction.h"

typedef struct {
  group *ranks;
  hpcr_collective collective;
  int root;
  bool in_place;
  bool large_counts;
  reduction how;
  /* A broadcast has only `receive`. */
  operand send;
  operand receive;
  int counts[MOST_RANKS];
  int displacements[MOST_RANKS];
  /* The largest block, which rules go by, and this rank's own. */
  size_t block_bytes;
  size_t own_bytes;
  bool was_served;
  uint64_t entered_ns;
  uint64_t left_ns;
  note story;
} call;

static inline bool is_reduction(hpcr_collective collective) {
  return collective == HPCR_REDUCE || collective == HPCR_ALLREDUCE ||
         collective == HPCR_REDUCE_SCATTER_BLOCK;
}

/* Rolls the arguments of a call whose ranks, collective and root are set. */
void call_roll(call *it, chance *luck, bool is_small);

void call_ours(call *it);
void call_host_and_compare(call *it);
void call_free(call *it);

#endif
