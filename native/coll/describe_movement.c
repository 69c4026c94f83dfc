#include "base/device.h"
#include "coll/data/datatypes.h"
#include "coll/data/layout_cache.h"
#include "coll/describe.h"

static const size_t INVALID = SIZE_MAX;

/* Makes a buffer of a side, and returns the bytes of one block or INVALID. */
static size_t view(const hpcr_side *side, int blocks, hpcr_buffer *buffer, hpcr_packer *packer,
                   hpcr_path *objection) {
  if (side->count < 0 || side->address == MPI_IN_PLACE) return INVALID;
  /* From MPI_BOTTOM, a type can reach any memory. */
  const bool on_device = side->address ? hpcr_either_may_be_on_device(side->address, side->address)
                                       : hpcr_device_runtime_is_loaded();
  const hpcr_layout *layout = side->address ? hpcr_recent_layout(side->type) : NULL;
  const hpcr_datatype *named = layout ? NULL : hpcr_find_datatype(side->type);
  if (named && side->address && !on_device) {
    hpcr_set_plain(buffer, side->address, (size_t)side->count * named->size);
    return (size_t)buffer->stride;
  }
  if (!layout && !hpcr_host_accepts_side(side)) return INVALID;
  if (side->count == 0) return 0;
  if (!layout) layout = hpcr_layout_of(side->type);
  const bool is_plain = hpcr_layout_is_plain(layout);
  if (is_plain && !side->address) return INVALID;
  if (on_device) *objection = HPCR_PATH_DEVICE_BUFFER;
  *packer = (hpcr_packer){.type = side->type,
                          .size = layout->size,
                          .extent = layout->extent,
                          .blocks = blocks,
                          .layout = layout->run_count > 0 && !on_device ? layout : NULL};
  hpcr_set_plain(buffer, side->address, (size_t)side->count * (size_t)layout->extent);
  if (on_device || !is_plain) buffer->packer = packer;
  return (size_t)side->count * layout->size;
}

/* In place, the input is this rank's block of the output, or for an alltoall all of it. */
static void read_from_output(hpcr_collective collective, int rank, hpcr_description *described) {
  hpcr_call *call = &described->call;
  call->in.base = hpcr_block_start(&call->out, collective == HPCR_ALLTOALL ? 0 : rank);
  call->in.stride = call->out.stride;
  if (!call->out.packer) return;
  described->in_packer = described->out_packer;
  call->in.packer = &described->in_packer;
}

/* The standard forbids it, but Open MPI takes a rank's own block for MPI_IN_PLACE and programs rely
 * on that. */
static bool settle_aliasing(hpcr_collective collective, hpcr_arguments alone, int rank,
                            hpcr_call *call) {
  char *own_block = hpcr_block_start(&call->in, hpcr_input_is_blocks(collective) ? rank : 0);
  if (call->in.packer || call->out.packer ||
      own_block != hpcr_block_start(&call->out, hpcr_output_is_blocks(collective) ? rank : 0))
    return true;
  call->is_in_place = true;
  alone.send.address = alone.receive.address = own_block;
  if (collective == HPCR_ALLGATHERV) alone.receive = alone.send;
  return hpcr_host_accepts(collective == HPCR_ALLGATHERV ? HPCR_ALLGATHER : collective, alone);
}

hpcr_path hpcr_describe_movement(hpcr_collective collective, const hpcr_arguments *arguments,
                                 const hpcr_team *team, hpcr_description *described) {
  hpcr_call *call = &described->call;
  const hpcr_roles roles = hpcr_roles_of(collective, arguments, team->rank);
  size_t sent = 0;
  size_t room = 0;
  if (roles.sends)
    sent = view(&arguments->send, hpcr_input_is_blocks(collective) ? team->size : 1, &call->in,
                &described->in_packer, &described->objection);
  if (roles.receives)
    room = view(&arguments->receive, hpcr_output_is_blocks(collective) ? team->size : 1, &call->out,
                &described->out_packer, &described->objection);
  if (sent == INVALID || room == INVALID) return HPCR_PATH_ARGUMENTS;

  call->bytes = !roles.sends ? room : hpcr_has_root(collective) ? sent : hpcr_min(sent, room);
  size_t total = call->bytes;
  if (collective == HPCR_ALLGATHERV) {
    described->uneven =
        (hpcr_uneven){arguments->counts, arguments->offsets, arguments->is_large, room};
    if (!hpcr_measure_uneven(&described->uneven, team->size, &call->bytes, &total))
      return HPCR_PATH_ARGUMENTS;
    call->out.uneven = &described->uneven;
    room = hpcr_block_part(&call->out, team->rank, 0, call->bytes);
    if (roles.sends && sent != room) described->objection = HPCR_PATH_ARGUMENTS;
  }
  if (total == 0) return HPCR_PATH_EMPTY;
  call->note = hpcr_note_for(collective, total, 0);
  call->is_in_place = roles.is_in_place;
  if (roles.is_in_place && !roles.sends) read_from_output(collective, team->rank, described);
  if (!roles.sends || !roles.receives || sent == 0) return HPCR_PATH_OPEN;
  if (!settle_aliasing(collective, *arguments, team->rank, call)) return HPCR_PATH_ARGUMENTS;
  if (sent > room) hpcr_call_truncate(call);
  return HPCR_PATH_OPEN;
}
