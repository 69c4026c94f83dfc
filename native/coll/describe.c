#include "coll/describe.h"

#include "coll/data/layout_cache.h"

size_t hpcr_view_unusual(const hpcr_side *side, int blocks, hpcr_buffer *buffer,
                         hpcr_packer *packer, hpcr_path *objection) {
  if (side->count < 0 || side->address == MPI_IN_PLACE) return HPCR_INVALID;
  const hpcr_layout *layout = side->address ? hpcr_recent_layout(side->type) : NULL;
  if (!layout && !hpcr_host_accepts_side(side)) return HPCR_INVALID;
  if (side->count == 0) return 0;
  if (!layout) layout = hpcr_layout_of(side->type);
  const bool is_plain = hpcr_layout_is_plain(layout);
  if (is_plain && !side->address) return HPCR_INVALID;
  const bool on_device = hpcr_either_may_be_on_device(side->address, side->address);
  if (on_device) *objection = HPCR_PATH_DEVICE_BUFFER;
  *packer =
      (hpcr_packer){side->type, layout->size, layout->extent,
                    blocks,     NULL,         layout->run_count > 0 && !on_device ? layout : NULL};
  *buffer = (hpcr_buffer){.base = side->address,
                          .stride = (ptrdiff_t)side->count * layout->extent,
                          .packer = is_plain && !on_device ? NULL : packer};
  return (size_t)side->count * layout->size;
}

/* The output has been viewed as blocks of one element, whose size is in `call->bytes`. */
bool hpcr_view_uneven(const hpcr_arguments *arguments, const hpcr_team *team,
                      hpcr_description *described) {
  if (!arguments->counts || !arguments->offsets) return false;
  hpcr_call *call = &described->call;
  described->uneven =
      (hpcr_uneven){arguments->counts, arguments->offsets, arguments->is_large, call->bytes};
  call->out.uneven = &described->uneven;
  size_t largest = 0;
  size_t total = 0;
  for (int rank = 0; rank < team->size; rank++) {
    const MPI_Count count = hpcr_uneven_count(&described->uneven, rank);
    if (count < 0) return false;
    largest = hpcr_max(largest, (size_t)count);
    total += (size_t)count;
  }
  call->note = hpcr_note_for(total * call->bytes, HPCR_ALLGATHERV << 4);
  call->bytes *= largest;
  return true;
}

/* The standard forbids it, but Open MPI takes a rank's own block for MPI_IN_PLACE and programs rely
 * on that. */
bool hpcr_accept_aliasing(hpcr_collective collective, const hpcr_arguments *arguments,
                          char *own_block) {
  hpcr_arguments alone = *arguments;
  alone.send.address = alone.receive.address = own_block;
  if (collective == HPCR_ALLGATHERV) alone.receive = alone.send;
  return hpcr_host_accepts(collective == HPCR_ALLGATHERV ? HPCR_ALLGATHER : collective, alone);
}

hpcr_path hpcr_describe_overlap(hpcr_collective collective, const hpcr_arguments *arguments,
                                hpcr_description *described) {
  hpcr_call *call = &described->call;
  if (call->in.base != call->out.base) {
    described->objection = HPCR_PATH_ARGUMENTS;
    return HPCR_PATH_OPEN;
  }
  call->is_in_place = true;
  return hpcr_host_accepts(collective, *arguments) ? HPCR_PATH_OPEN : HPCR_PATH_ARGUMENTS;
}

static bool host_accepts_op(hpcr_arguments alone) {
  static char unused[2];
  alone.send.address = &unused[0];
  alone.receive.address = &unused[1];
  alone.receive.count = 0;
  return hpcr_host_accepts(HPCR_ALLREDUCE, alone);
}

hpcr_path hpcr_describe_unusual_reduction(const hpcr_arguments *arguments,
                                          hpcr_description *described) {
  hpcr_call *call = &described->call;
  const hpcr_op op = hpcr_find_op(arguments->op);
  if (op == HPCR_OP_COUNT && !hpcr_is_reproducible) return HPCR_PATH_OP;
  const hpcr_side side = {call, arguments->receive.count, arguments->receive.type};
  if (side.count <= 0) return side.count == 0 ? HPCR_PATH_EMPTY : HPCR_PATH_ARGUMENTS;
  if (!hpcr_host_accepts_side(&side)) return HPCR_PATH_ARGUMENTS;
  MPI_Count size = 0;
  PMPI_Type_size_x(side.type, &size);
  if (size == 0) return HPCR_PATH_EMPTY;
  call->element_bytes = (size_t)size;

  const hpcr_datatype *type = hpcr_find_datatype(side.type);
  if (!type) type = hpcr_find_f90_datatype(side.type);
  if (type && type->ops >> op & 1) {
    call->reduce = hpcr_kernel_table.reduce[type->kind][op];
    return HPCR_PATH_OPEN;
  }
  const hpcr_path reason =
      op == HPCR_OP_COUNT || (type && type->ops) ? HPCR_PATH_OP : HPCR_PATH_DATATYPE;
  if (hpcr_is_reproducible) return host_accepts_op(*arguments) ? HPCR_PATH_OPEN : reason;
  if (reason == HPCR_PATH_OP) return reason;
  described->objection = reason;
  return HPCR_PATH_OPEN;
}
