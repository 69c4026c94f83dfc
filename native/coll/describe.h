/* From a program's arguments to a call. Inline, because each layer of calls showed in the latency.
 *
 * Two things send a call straight to the host: what every rank knows (communicator, op, total
 * bytes), and what the host will refuse at once. Anything else that this rank alone knows must not,
 * or the others would wait for it. It becomes an objection; see run.c. */
#ifndef HPCR_COLL_DESCRIBE_H
#define HPCR_COLL_DESCRIBE_H

#include "base/device.h"
#include "coll/arguments.h"
#include "coll/data/datatypes.h"
#include "coll/team.h"

typedef struct {
  hpcr_call call;
  hpcr_path objection;   /* HPCR_PATH_OPEN if there is none */
  size_t counted_bytes;  /* for the statistics */
  hpcr_packer in_packer; /* these three are set only where the call's buffers point to them */
  hpcr_packer out_packer;
  hpcr_uneven uneven;
} hpcr_description;

static const size_t HPCR_INVALID = SIZE_MAX;

/* The out-of-line parts of what follows. */
size_t hpcr_view_unusual(const hpcr_side *side, int blocks, hpcr_buffer *buffer,
                         hpcr_packer *packer, hpcr_path *objection);
hpcr_path hpcr_describe_unusual_reduction(const hpcr_arguments *arguments,
                                          hpcr_description *described);
hpcr_path hpcr_describe_overlap(hpcr_collective collective, const hpcr_arguments *arguments,
                                hpcr_description *described);
bool hpcr_view_uneven(const hpcr_arguments *arguments, const hpcr_team *team,
                      hpcr_description *described);
bool hpcr_accept_aliasing(hpcr_collective collective, const hpcr_arguments *arguments,
                          char *own_block);

/* Makes a buffer of a side, and returns the bytes of one block or HPCR_INVALID. */
HPCR_INLINE size_t hpcr_view(const hpcr_side *side, int blocks, hpcr_buffer *buffer,
                             hpcr_packer *packer, hpcr_path *objection) {
  const hpcr_datatype *type = hpcr_find_datatype(side->type);
  if (HPCR_UNLIKELY(!type || side->count < 0 || !side->address || side->address == MPI_IN_PLACE ||
                    hpcr_either_may_be_on_device(side->address, side->address))) {
    const hpcr_side in_memory = *side;
    return hpcr_view_unusual(&in_memory, blocks, buffer, packer, objection);
  }
  const size_t bytes = (size_t)side->count * type->size;
  *buffer = hpcr_plain_buffer(side->address, bytes);
  return bytes;
}

HPCR_INLINE hpcr_path hpcr_describe_reduction(hpcr_collective collective,
                                              const hpcr_arguments *arguments,
                                              const hpcr_team *team, hpcr_description *described) {
  hpcr_call *call = &described->call;
  const hpcr_op op = hpcr_find_op(arguments->op);
  const hpcr_datatype *type = hpcr_find_datatype(arguments->receive.type);
  if (HPCR_LIKELY(type && type->ops >> op & 1 && arguments->receive.count > 0)) {
    call->reduce = hpcr_kernel_table.reduce[type->kind][op];
    call->element_bytes = type->size;
  } else {
    const hpcr_path path = hpcr_describe_unusual_reduction(arguments, described);
    if (path != HPCR_PATH_OPEN) return path;
  }
  call->type = arguments->receive.type;
  call->op = arguments->op;
  call->bytes = (size_t)arguments->receive.count * call->element_bytes;
  call->note = hpcr_note_for(call->bytes, collective << 4 | op);
  described->counted_bytes =
      call->bytes * (hpcr_sends_to_each(collective) ? (size_t)team->size : 1);

  const bool has_output = collective != HPCR_REDUCE || team->rank == call->root;
  call->is_in_place = arguments->send.address == MPI_IN_PLACE;
  char *in = call->is_in_place ? arguments->receive.address : arguments->send.address;
  char *out = has_output ? arguments->receive.address : in;
  call->in = hpcr_plain_buffer(in, call->bytes);
  call->out = hpcr_plain_buffer(out, call->bytes);
  if (HPCR_UNLIKELY(out == MPI_IN_PLACE || (call->is_in_place && !has_output)))
    return HPCR_PATH_ARGUMENTS;
  if (HPCR_UNLIKELY(!call->reduce)) return HPCR_PATH_OPEN;
  if (HPCR_UNLIKELY(!in || !out)) return HPCR_PATH_ARGUMENTS;
  if (hpcr_either_may_be_on_device(in, out)) described->objection = HPCR_PATH_DEVICE_BUFFER;
  const bool overlap = (uintptr_t)in - (uintptr_t)out < call->bytes ||
                       (uintptr_t)out - (uintptr_t)in < described->counted_bytes;
  return HPCR_UNLIKELY(overlap && has_output && !call->is_in_place)
             ? hpcr_describe_overlap(collective, arguments, described)
             : HPCR_PATH_OPEN;
}

/* In place, the input is this rank's block of the output, or for an alltoall all of it. */
HPCR_INLINE void hpcr_read_from_output(hpcr_collective collective, int rank,
                                       hpcr_description *described) {
  hpcr_call *call = &described->call;
  call->in = call->out;
  if (collective != HPCR_ALLTOALL)
    call->in = hpcr_plain_buffer(hpcr_block_start(&call->out, rank), 0);
  if (HPCR_UNLIKELY(call->out.packer)) {
    described->in_packer = described->out_packer;
    call->in.packer = &described->in_packer;
  }
}

HPCR_INLINE hpcr_path hpcr_describe_movement(hpcr_collective collective,
                                             const hpcr_arguments *arguments, const hpcr_team *team,
                                             hpcr_description *described) {
  hpcr_call *call = &described->call;
  const bool is_root = hpcr_has_root(collective) && team->rank == call->root;
  const bool is_from_root = collective == HPCR_BCAST || collective == HPCR_SCATTER;
  const bool sends_all = collective == HPCR_SCATTER || collective == HPCR_ALLTOALL;
  bool sends = !is_from_root || is_root;
  bool receives = collective == HPCR_BCAST ? !is_root : collective != HPCR_GATHER || is_root;
  if (sends && receives) {
    call->is_in_place =
        (is_from_root ? arguments->receive : arguments->send).address == MPI_IN_PLACE;
    *(is_from_root ? &receives : &sends) = !call->is_in_place;
  }

  size_t sent = 0;
  size_t room = 0;
  if (sends)
    sent = hpcr_view(&arguments->send, sends_all ? team->size : 1, &call->in, &described->in_packer,
                     &described->objection);
  if (receives)
    room = hpcr_view(&arguments->receive, is_from_root ? 1 : team->size, &call->out,
                     &described->out_packer, &described->objection);
  if (HPCR_UNLIKELY(sent == HPCR_INVALID || room == HPCR_INVALID)) return HPCR_PATH_ARGUMENTS;
  if (collective == HPCR_ALLGATHERV) {
    call->bytes = room;
    if (!hpcr_view_uneven(arguments, team, described)) return HPCR_PATH_ARGUMENTS;
    room = hpcr_block_part(&call->out, team->rank, 0, call->bytes);
    if (HPCR_UNLIKELY(sends && sent != room)) described->objection = HPCR_PATH_ARGUMENTS;
  } else {
    call->bytes = sends ? sent : room;
    if (!hpcr_has_root(collective)) call->bytes = hpcr_min(call->bytes, room);
    call->note = hpcr_note_for(call->bytes, collective << 4);
  }
  if (HPCR_UNLIKELY(call->bytes == 0)) return HPCR_PATH_EMPTY;
  described->counted_bytes =
      (sends ? sent : room) * (hpcr_sends_to_each(collective) ? (size_t)team->size : 1);

  if (call->is_in_place) {
    if (!is_from_root) hpcr_read_from_output(collective, team->rank, described);
  } else if (sends && receives) {
    char *own_block = hpcr_block_start(&call->in, sends_all ? team->rank : 0);
    if (HPCR_UNLIKELY(own_block == hpcr_block_start(&call->out, is_from_root ? 0 : team->rank)) &&
        sent > 0 && !call->in.packer && !call->out.packer) {
      if (!hpcr_accept_aliasing(collective, arguments, own_block)) return HPCR_PATH_ARGUMENTS;
      call->is_in_place = true;
    }
    if (HPCR_UNLIKELY(sent > room)) hpcr_call_truncate(call);
  }
  return HPCR_PATH_OPEN;
}

/* Local. Returns HPCR_PATH_OPEN, or the reason to leave the call to the host at once. */
HPCR_INLINE hpcr_path hpcr_describe(hpcr_collective collective, const hpcr_arguments *arguments,
                                    const hpcr_team *team, hpcr_description *described) {
  described->call = (hpcr_call){.root = arguments->root, .note = 1};
  described->objection = HPCR_PATH_OPEN;
  described->counted_bytes = 0;
  described->in_packer.cut = described->out_packer.cut = NULL;
  if (collective == HPCR_BARRIER) return HPCR_PATH_OPEN;
  if (hpcr_has_root(collective) && HPCR_UNLIKELY((unsigned)arguments->root >= (unsigned)team->size))
    return HPCR_PATH_ARGUMENTS;
  return hpcr_reduces(collective) ? hpcr_describe_reduction(collective, arguments, team, described)
                                  : hpcr_describe_movement(collective, arguments, team, described);
}

HPCR_INLINE void hpcr_description_close(hpcr_description *described) {
  if (HPCR_UNLIKELY(described->in_packer.cut)) hpcr_packer_close(&described->in_packer);
  if (HPCR_UNLIKELY(described->out_packer.cut)) hpcr_packer_close(&described->out_packer);
}

#endif
