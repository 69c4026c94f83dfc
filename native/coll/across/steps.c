#include "coll/across/steps.h"

#include "coll/node/run.h"
#include "stats/counters.h"

/* Reductions count in elements, and the rest in bytes. */
static void run_on_host(MPI_Comm comm, hpcr_collective step, const hpcr_call *call) {
  char *in = call->in.base;
  char *out = call->out.base;
  const int bytes = (int)call->bytes;
  if (step == HPCR_BCAST) {
    hpcr_host.Bcast(out, bytes, MPI_BYTE, call->root, comm);
  } else if (step == HPCR_GATHER) {
    hpcr_host.Gather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, call->root, comm);
  } else if (step == HPCR_SCATTER) {
    hpcr_host.Scatter(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, call->root, comm);
  } else if (step == HPCR_REDUCE) {
    hpcr_host.Reduce(in, out, bytes / (int)call->element_bytes, call->type, call->op, call->root,
                     comm);
  } else if (step == HPCR_REDUCE_SCATTER_BLOCK) {
    hpcr_host.Reduce_scatter(in, out, call->in.uneven->counts, call->type, call->op, comm);
  } else {
    const hpcr_uneven *slices = call->out.uneven;
    hpcr_host.Allgatherv(MPI_IN_PLACE, 0, call->type, out, slices->counts, slices->offsets,
                         call->type, comm);
  }
}

static void run(const hpcr_trip *trip, hpcr_collective step, hpcr_call *call) {
  const hpcr_hierarchy *hierarchy = trip->hierarchy;
  if (!hierarchy->node) {
    if (call->in.base != call->out.base) hpcr_copy(call->out.base, call->in.base, call->bytes);
    return;
  }
  const hpcr_choice *choice = hpcr_choose(hierarchy->node_choices[step], call->bytes);
  hpcr_path path = choice->path;
  if (hpcr_path_is_ours(path)) {
    call->note = hpcr_note_for(step, call->bytes, 0);
    path = hpcr_run_in_node(hierarchy->node, step, choice, call);
  } else {
    run_on_host(hierarchy->node_comm, step, call);
  }
  if (path == HPCR_PATH_PEER_DECLINED || call->is_truncated)
    hpcr_host_fail(
        "ranks disagree on the size of a collective, or on which one they are in; rank %d of the "
        "communicator expected %zu bytes in its %s step",
        hierarchy->rank, call->bytes, hpcr_collective_name(step));
  hpcr_count_node_step(path);
}

/* Keeps the call's op and type. */
static hpcr_call plain_call(const hpcr_trip *trip, const char *in, char *out, size_t bytes) {
  hpcr_call call = *trip->call;
  call.in = hpcr_plain_buffer(in, bytes);
  call.out = hpcr_plain_buffer(out, bytes);
  call.bytes = bytes;
  call.root = trip->leader;
  call.is_in_place = call.is_truncated = false;
  return call;
}

static void run_at_leader(const hpcr_trip *trip, hpcr_collective step, const char *in, char *out,
                          size_t bytes) {
  hpcr_call call = plain_call(trip, in, out, bytes);
  run(trip, step, &call);
}

void hpcr_step_gather(const hpcr_trip *trip, const char *in, char *out, size_t bytes) {
  run_at_leader(trip, HPCR_GATHER, in, out, bytes);
}

void hpcr_step_scatter(const hpcr_trip *trip, const char *in, char *out, size_t bytes) {
  run_at_leader(trip, HPCR_SCATTER, in, out, bytes);
}

void hpcr_step_reduce(const hpcr_trip *trip, const char *in, char *out, size_t bytes) {
  run_at_leader(trip, HPCR_REDUCE, in, out, bytes);
}

void hpcr_step_bcast(const hpcr_trip *trip, int root, char *data, size_t bytes) {
  hpcr_call call = plain_call(trip, data, data, bytes);
  call.root = root;
  call.is_in_place = true;
  run(trip, HPCR_BCAST, &call);
}

static void pass(const hpcr_trip *trip, int from, int to, char *data, size_t bytes) {
  if (trip->hierarchy->place.node == trip->root.node && from != to)
    hpcr_pass_queue(trip->hierarchy->node, from, to, data, bytes);
}

void hpcr_step_to_leader(const hpcr_trip *trip, char *data, size_t bytes) {
  pass(trip, trip->root.local, trip->leader, data, bytes);
}

void hpcr_step_to_root(const hpcr_trip *trip, char *data, size_t bytes) {
  pass(trip, trip->leader, trip->root.local, data, bytes);
}

static hpcr_buffer sliced(const char *data, const hpcr_uneven *slices) {
  return (hpcr_buffer){
      .base = (char *)data, .stride = (ptrdiff_t)slices->element_bytes, .uneven = slices};
}

static size_t largest_of(const hpcr_uneven *slices) {
  return (size_t)hpcr_uneven_count(slices, 0) * slices->element_bytes;
}

void hpcr_step_reduce_slices(const hpcr_trip *trip, const hpcr_uneven *slices, const char *in,
                             char *out) {
  hpcr_call call = plain_call(trip, in, out, largest_of(slices));
  call.in = sliced(in, slices);
  run(trip, HPCR_REDUCE_SCATTER_BLOCK, &call);
}

void hpcr_step_share_slices(const hpcr_trip *trip, const hpcr_uneven *slices, char *data) {
  hpcr_call call = plain_call(trip, data, data, largest_of(slices));
  call.out = sliced(data, slices);
  call.in.base = hpcr_block_start(&call.out, trip->hierarchy->place.local);
  call.is_in_place = true;
  run(trip, HPCR_ALLGATHER, &call);
}
