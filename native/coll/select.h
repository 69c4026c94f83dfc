/* Choosing and running an algorithm, from values that every rank shares. */
#ifndef HPCR_COLL_SELECT_H
#define HPCR_COLL_SELECT_H

#include "coll/allreduce_tiny.h"

/* One of our algorithms, or HPCR_PATH_OPEN to follow the rules. */
extern hpcr_path hpcr_forced_algorithm;

/* Applies the rules to a team that has just been set up. */
void hpcr_select_for(hpcr_team *team);

hpcr_path hpcr_run_large(hpcr_team *team, const hpcr_reduction *call);

/* Returns the algorithm that ran, or HPCR_PATH_PEER_DECLINED. */
HPCR_INLINE hpcr_path hpcr_run_allreduce(hpcr_team *team, hpcr_reduction call) {
  if (call.bytes <= team->tiny_up_to)
    return hpcr_allreduce_tiny(team, &call) ? HPCR_PATH_TINY : HPCR_PATH_PEER_DECLINED;
  /* Only this copy's address escapes, which lets the tiny case stay in registers. */
  const hpcr_reduction in_memory = call;
  if (call.bytes > team->whole_up_to) return hpcr_run_large(team, &in_memory);
  return hpcr_allreduce_whole(team, &in_memory) ? HPCR_PATH_WHOLE : HPCR_PATH_PEER_DECLINED;
}

#endif
