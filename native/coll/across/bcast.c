/* Broadcast and barrier. */
#include "coll/across/steps.h"

static void plan(hpcr_trip *trip) { hpcr_plan_windows(trip, 1); }

/* Otherwise the network comes first, as the slower way. */
static bool leader_lacks_data(const hpcr_trip *trip) {
  return trip->hierarchy->place.node == trip->root.node && trip->root.local != trip->leader;
}

static void spread(const hpcr_trip *trip, const hpcr_round *round, int from) {
  hpcr_step_bcast(trip, from, round->data, round->bytes);
  if (!trip->is_root) hpcr_window_written(&trip->call->out, round);
}

static void bcast_before(const hpcr_trip *trip, hpcr_round *round) {
  round->data = trip->is_root ? hpcr_window_to_read(&trip->call->in, round)
                              : hpcr_window_to_write(&trip->call->out, round);
  if (leader_lacks_data(trip)) spread(trip, round, trip->root.local);
}

static void bcast_between(const hpcr_trip *trip, hpcr_round *round) {
  HPCR_ON_LANE(hpcr_host.Bcast, hpcr_host.Ibcast, round->data, (int)round->bytes, MPI_BYTE,
               trip->root.node);
}

static void bcast_after(const hpcr_trip *trip, hpcr_round *round) {
  if (!leader_lacks_data(trip)) spread(trip, round, trip->leader);
}

const hpcr_stages hpcr_bcast_stages = {plan, bcast_before, bcast_between, bcast_after};

/* A barrier's steps carry a byte, because the host's need not wait for an empty message. */
static void barrier_plan(hpcr_trip *trip) { trip->room_bytes = (size_t)trip->hierarchy->node_size; }

static void barrier_before(const hpcr_trip *trip, hpcr_round *round) {
  hpcr_step_gather(trip, "", round->sent, 1);
}

static void barrier_between(const hpcr_trip *trip, hpcr_round *round) {
  if (trip->between == HPCR_PATH_NONBLOCKING) {
    hpcr_host.Ibarrier(trip->hierarchy->lane, round->requests);
  } else {
    hpcr_host.Barrier(trip->hierarchy->lane);
  }
}

static void barrier_after(const hpcr_trip *trip, hpcr_round *round) {
  hpcr_step_bcast(trip, trip->leader, round->sent, 1);
}

const hpcr_stages hpcr_barrier_stages = {barrier_plan, barrier_before, barrier_between,
                                         barrier_after};
