/* Scatter and reduce_scatter_block. */
#include "coll/across/blocks.h"

static void scatter_in_node(const hpcr_trip *trip, hpcr_round *round) {
  /* A scatter's root in place has no output. */
  const bool drops = trip->is_root && trip->call->is_in_place;
  char *out = drops ? round->own : hpcr_window_to_write(&trip->call->out, round);
  hpcr_step_scatter(trip, round->received, out, round->bytes);
  if (!drops) hpcr_window_written(&trip->call->out, round);
}

static void scatter_before(const hpcr_trip *trip, hpcr_round *round) {
  round->data = round->sent;
  if (trip->is_root) {
    round->data = hpcr_windows_in(trip, &trip->call->in, round, round->sent);
    hpcr_read_windows(trip, round, round->data);
  }
  hpcr_step_to_leader(trip, round->data, (size_t)trip->hierarchy->size * round->bytes);
}

static void scatter_between(const hpcr_trip *trip, hpcr_round *round) {
  const int bytes = trip->hierarchy->node_size * (int)round->bytes;
  if (hpcr_count_by_node(trip, round, round->bytes)) {
    HPCR_ON_LANE(hpcr_host.Scatter, hpcr_host.Iscatter, round->data, bytes, MPI_BYTE,
                 round->received, bytes, MPI_BYTE, trip->root.node);
  } else {
    HPCR_ON_LANE(hpcr_host.Scatterv, hpcr_host.Iscatterv, round->data, round->counts,
                 round->offsets, MPI_BYTE, round->received, bytes, MPI_BYTE, trip->root.node);
  }
}

const hpcr_stages hpcr_scatter_stages = {hpcr_plan_block_windows, scatter_before, scatter_between,
                                         scatter_in_node};

static void reduce_scatter_before(const hpcr_trip *trip, hpcr_round *round) {
  char *windows = hpcr_windows_in(trip, &trip->call->in, round, round->own);
  hpcr_read_windows(trip, round, windows);
  hpcr_step_reduce(trip, windows, round->sent, (size_t)trip->hierarchy->size * round->bytes);
}

static void reduce_scatter_between(const hpcr_trip *trip, hpcr_round *round) {
  const hpcr_call *call = trip->call;
  if (hpcr_count_by_node(trip, round, round->bytes / call->element_bytes)) {
    HPCR_ON_LANE(hpcr_host.Reduce_scatter_block, hpcr_host.Ireduce_scatter_block, round->sent,
                 round->received, round->counts[0], call->type, call->op);
  } else {
    HPCR_ON_LANE(hpcr_host.Reduce_scatter, hpcr_host.Ireduce_scatter, round->sent, round->received,
                 round->counts, call->type, call->op);
  }
}

const hpcr_stages hpcr_reduce_scatter_stages = {hpcr_plan_block_windows, reduce_scatter_before,
                                                reduce_scatter_between, scatter_in_node};
