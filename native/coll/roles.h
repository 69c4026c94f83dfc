/* Which of a call's two buffers the standard has this rank use. The other may be garbage. */
#ifndef HPCR_COLL_ROLES_H
#define HPCR_COLL_ROLES_H

#include "base/bits.h"
#include "coll/arguments.h"

typedef struct {
  bool sends;
  bool receives;
  bool is_in_place; /* which takes the place of one of the two */
} hpcr_roles;

HPCR_INLINE hpcr_roles hpcr_roles_of(hpcr_collective collective, const hpcr_arguments *arguments,
                                     int rank) {
  const bool is_root = hpcr_has_root(collective) && rank == arguments->root;
  if (collective == HPCR_BCAST) return (hpcr_roles){is_root, !is_root, false};
  if (hpcr_has_root(collective) && !is_root) {
    const bool receives = collective == HPCR_SCATTER;
    return (hpcr_roles){!receives, receives, false};
  }
  if (collective == HPCR_SCATTER) {
    const bool is_in_place = arguments->receive.address == MPI_IN_PLACE;
    return (hpcr_roles){true, !is_in_place, is_in_place};
  }
  const bool is_in_place = arguments->send.address == MPI_IN_PLACE;
  return (hpcr_roles){!is_in_place, true, is_in_place};
}

/* Whether the input, or the output, has a block for each rank. */
static inline bool hpcr_input_is_blocks(hpcr_collective collective) {
  return collective == HPCR_SCATTER || hpcr_sends_to_each(collective);
}

static inline bool hpcr_output_is_blocks(hpcr_collective collective) {
  return !hpcr_is_from_root(collective) && !hpcr_reduces(collective);
}

#endif
