/* Reduce and allreduce. No call to the host is in place: Open MPI 4.1's HAN crashes on those. */
#include "coll/across/steps.h"
#include "coll/node/algorithms.h"

static void plan(hpcr_trip *trip) { hpcr_plan_windows(trip, 1); }

static int elements_in(const hpcr_trip *trip, size_t bytes) {
  return (int)(bytes / trip->call->element_bytes);
}

static void reduce_in_node(const hpcr_trip *trip, hpcr_round *round) {
  round->data = trip->call->in.base + round->offset;
  if (trip->hierarchy->node_size == 1 && !trip->call->is_in_place) return;
  hpcr_step_reduce(trip, round->data, round->sent, round->bytes);
  round->data = round->sent;
}

static char *result_of(const hpcr_trip *trip, const hpcr_round *round) {
  return trip->is_root ? trip->call->out.base + round->offset : round->received;
}

static void reduce_between(const hpcr_trip *trip, hpcr_round *round) {
  HPCR_ON_LANE(hpcr_host.Reduce, hpcr_host.Ireduce, round->data, result_of(trip, round),
               elements_in(trip, round->bytes), trip->call->type, trip->call->op, trip->root.node);
}

static void reduce_after(const hpcr_trip *trip, hpcr_round *round) {
  hpcr_step_to_root(trip, result_of(trip, round), round->bytes);
}

const hpcr_stages hpcr_reduce_stages = {plan, reduce_in_node, reduce_between, reduce_after};

/* Two nodes swap their inputs: one crossing of the network, and the fewest bytes. */
static void begin_allreduce(const hpcr_trip *trip, hpcr_round *round, hpcr_slice part) {
  const hpcr_call *call = trip->call;
  const int other = !trip->hierarchy->place.node;
  if (part.bytes == 0) return;
  if (trip->between == HPCR_PATH_EXCHANGE) {
    hpcr_host.Irecv(round->received, (int)part.bytes, MPI_BYTE, other, 0, trip->hierarchy->lane,
                    &round->requests[0]);
    hpcr_host.Isend(round->data, (int)part.bytes, MPI_BYTE, other, 0, trip->hierarchy->lane,
                    &round->requests[1]);
  } else {
    HPCR_ON_LANE(hpcr_host.Allreduce, hpcr_host.Iallreduce, round->data,
                 call->out.base + round->offset + part.offset, elements_in(trip, part.bytes),
                 call->type, call->op);
  }
}

static void finish_allreduce(const hpcr_trip *trip, const hpcr_round *round, hpcr_slice part) {
  if (!trip->leads || trip->between != HPCR_PATH_EXCHANGE) return;
  hpcr_reduce_pair(trip->call, trip->hierarchy->place.node,
                   trip->call->out.base + round->offset + part.offset, round->data, round->received,
                   part.bytes);
}

static void allreduce_between(const hpcr_trip *trip, hpcr_round *round) {
  begin_allreduce(trip, round, (hpcr_slice){0, round->bytes});
}

static void allreduce_after(const hpcr_trip *trip, hpcr_round *round) {
  finish_allreduce(trip, round, (hpcr_slice){0, round->bytes});
  hpcr_step_bcast(trip, trip->leader, trip->call->out.base + round->offset, round->bytes);
}

const hpcr_stages hpcr_allreduce_stages = {plan, reduce_in_node, allreduce_between,
                                           allreduce_after};

/* With lanes, each leads one slice of the window: one core rarely fills a network. */
static size_t slice_width(const hpcr_trip *trip) { return trip->room_bytes; }

static void lanes_plan(hpcr_trip *trip) {
  const hpcr_hierarchy *hierarchy = trip->hierarchy;
  const size_t narrowest = hpcr_min(32 * HPCR_KIB, hierarchy->segment_bytes);
  const size_t most_lanes =
      HPCR_KIB * HPCR_KIB * HPCR_KIB / hierarchy->segment_bytes; /* for int offsets */
  const size_t nodes_allow = hpcr_min((size_t)hierarchy->topology.nodes.smallest, most_lanes);
  const size_t lanes = hpcr_max(hpcr_min(nodes_allow, trip->call->bytes / narrowest), 1);
  trip->room_bytes =
      hpcr_min(hpcr_align_up(hpcr_divide_up(trip->call->bytes, lanes), HPCR_CACHE_LINE),
               hierarchy->segment_bytes);
  trip->window_bytes = lanes * slice_width(trip);
  trip->leads = (size_t)hierarchy->place.local < lanes;
}

static hpcr_uneven slices_of(const hpcr_trip *trip, const hpcr_round *round) {
  return (hpcr_uneven){round->counts, round->offsets, false, trip->call->element_bytes};
}

static void lanes_before(const hpcr_trip *trip, hpcr_round *round) {
  for (int owner = 0; owner < trip->hierarchy->node_size; owner++) {
    const hpcr_slice slice = hpcr_slice_of(owner, slice_width(trip), round->bytes);
    round->counts[owner] = elements_in(trip, slice.bytes);
    round->offsets[owner] = elements_in(trip, slice.offset);
  }
  const hpcr_uneven slices = slices_of(trip, round);
  hpcr_step_reduce_slices(trip, &slices, trip->call->in.base + round->offset, round->sent);
}

static hpcr_slice own_slice(const hpcr_trip *trip, const hpcr_round *round) {
  return hpcr_slice_of(trip->hierarchy->place.local, slice_width(trip), round->bytes);
}

static void lanes_between(const hpcr_trip *trip, hpcr_round *round) {
  round->data = round->sent;
  begin_allreduce(trip, round, own_slice(trip, round));
}

static void lanes_after(const hpcr_trip *trip, hpcr_round *round) {
  const hpcr_uneven slices = slices_of(trip, round);
  finish_allreduce(trip, round, own_slice(trip, round));
  hpcr_step_share_slices(trip, &slices, trip->call->out.base + round->offset);
}

const hpcr_stages hpcr_lanes_stages = {lanes_plan, lanes_before, lanes_between, lanes_after};
