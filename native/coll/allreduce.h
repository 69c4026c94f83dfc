/* Deciding whether an allreduce is ours. Inline, because each layer of calls showed in the latency.
 *
 * What every rank knows (communicator, op, total bytes) sends a call to the host at once. What only
 * this rank knows (its buffers, its way of describing the data) must not, or the others would wait
 * for it: it declines at the algorithm's first meeting instead, and then all go to the host. */
#ifndef HPCR_COLL_ALLREDUCE_H
#define HPCR_COLL_ALLREDUCE_H

#include "base/device.h"
#include "coll/coll.h"
#include "coll/datatypes.h"
#include "coll/select.h"

typedef struct {
  const void *send;
  void *receive;
  MPI_Count count;
  MPI_Datatype datatype;
  MPI_Op op;
  MPI_Comm comm;
} hpcr_allreduce_args;

/* Collective: counts a call on a team with an obstacle, and returns the obstacle that remains. */
HPCR_COLD hpcr_path hpcr_approach_team(hpcr_team *team, size_t bytes);

/* Collective: makes every rank leave the call to the host. Returns the reason to count. */
HPCR_COLD hpcr_path hpcr_decline(MPI_Comm comm, size_t bytes, hpcr_path reason);
HPCR_COLD hpcr_path hpcr_decline_datatype(MPI_Comm comm, MPI_Count count, MPI_Datatype datatype);

/* Never 0, the note of a rank that declines. Ranks that disagree on the size or the op are in
 * error, which the host reports better. */
HPCR_INLINE uint16_t hpcr_note_for(size_t bytes, hpcr_op op) {
  return (uint16_t)(hpcr_scatter(bytes * HPCR_OP_COUNT + op, HPCR_NOTE_BITS - 1) + 1);
}

HPCR_INLINE bool hpcr_buffers_are_invalid(const hpcr_allreduce_args *args, size_t bytes) {
  const uintptr_t in = (uintptr_t)args->send;
  const uintptr_t out = (uintptr_t)args->receive;
  if (!out || args->receive == MPI_IN_PLACE) return true;
  return args->send != MPI_IN_PLACE && (!in || in - out < bytes || out - in < bytes);
}

/* Does the call and returns the algorithm, with the message's size in `bytes`. Or returns the
 * reason to leave it to the host, as every other rank then does. */
HPCR_INLINE hpcr_path hpcr_allreduce(const hpcr_allreduce_args *args, size_t *bytes) {
  if (HPCR_UNLIKELY(hpcr_coll_obstacle != HPCR_PATH_OPEN)) return hpcr_coll_obstacle;
  const hpcr_op op = hpcr_find_op(args->op);
  if (HPCR_UNLIKELY(op == HPCR_OP_COUNT)) return HPCR_PATH_OP;
  if (HPCR_UNLIKELY(args->count <= 0))
    return args->count == 0 ? HPCR_PATH_EMPTY : HPCR_PATH_ARGUMENTS;
  const hpcr_datatype *type = hpcr_find_datatype(args->datatype);
  if (HPCR_UNLIKELY(!type)) return hpcr_decline_datatype(args->comm, args->count, args->datatype);
  if (HPCR_UNLIKELY(!(type->ops >> op & 1))) return HPCR_PATH_OP;
  *bytes = (size_t)args->count * type->size;
  if (HPCR_UNLIKELY(hpcr_buffers_are_invalid(args, *bytes)))
    return hpcr_decline(args->comm, *bytes, HPCR_PATH_ARGUMENTS);

  hpcr_team *team = hpcr_find_team(args->comm);
  if (HPCR_UNLIKELY(!team)) return HPCR_PATH_ARGUMENTS;
  const void *in = args->send == MPI_IN_PLACE ? args->receive : args->send;
  if (hpcr_either_may_be_on_device(in, args->receive))
    return hpcr_decline(args->comm, *bytes, HPCR_PATH_DEVICE_BUFFER);
  if (HPCR_UNLIKELY(team->obstacle != HPCR_PATH_OPEN) &&
      hpcr_approach_team(team, *bytes) != HPCR_PATH_OPEN)
    return team->obstacle;
  return hpcr_run_allreduce(
      team, (hpcr_reduction){in, args->receive, *bytes, hpcr_kernel_table.reduce[type->kind][op],
                             hpcr_note_for(*bytes, op)});
}

#endif
