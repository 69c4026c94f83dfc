/* Leaders exchange one message for each pair of nodes, ordered by receiver and then by sender. */
#include "coll/across/blocks.h"

static void plan(hpcr_trip *trip) {
  const hpcr_hierarchy *hierarchy = trip->hierarchy;
  hpcr_plan_windows(trip, (size_t)hierarchy->size * (size_t)hierarchy->topology.nodes.largest);
  if (trip->room_bytes > INT32_MAX)
    hpcr_host_fail("too many ranks for a hierarchical alltoall; leave it to the host");
}

static void before(const hpcr_trip *trip, hpcr_round *round) {
  const size_t ranks = (size_t)trip->hierarchy->size;
  const size_t senders = (size_t)trip->hierarchy->node_size;
  const size_t bytes = round->bytes;
  char *windows = hpcr_windows_in(trip, &trip->call->in, round, round->own);
  hpcr_read_windows(trip, round, windows);
  hpcr_step_gather(trip, windows, round->received, ranks * bytes);
  for (size_t receiver = 0; trip->leads && receiver < ranks; receiver++) {
    for (size_t sender = 0; sender < senders; sender++) {
      hpcr_copy(round->sent + (receiver * senders + sender) * bytes,
                round->received + (sender * ranks + receiver) * bytes, bytes);
    }
  }
}

static void between(const hpcr_trip *trip, hpcr_round *round) {
  const int *counts = round->counts;
  if (hpcr_count_by_node(trip, round, (size_t)trip->hierarchy->node_size * round->bytes)) {
    HPCR_ON_LANE(hpcr_host.Alltoall, hpcr_host.Ialltoall, round->sent, counts[0], MPI_BYTE,
                 round->received, counts[0], MPI_BYTE);
  } else {
    HPCR_ON_LANE(hpcr_host.Alltoallv, hpcr_host.Ialltoallv, round->sent, counts, round->offsets,
                 MPI_BYTE, round->received, counts, round->offsets, MPI_BYTE);
  }
}

static void after(const hpcr_trip *trip, hpcr_round *round) {
  const hpcr_topology *topology = &trip->hierarchy->topology;
  const size_t row = (size_t)trip->hierarchy->size * round->bytes;
  const char *from = round->received;
  for (int node = 0; trip->leads && node < topology->nodes.count; node++) {
    const size_t bytes = (size_t)hpcr_node_size(topology, node) * round->bytes;
    char *to = round->sent + (size_t)topology->firsts[node] * round->bytes;
    for (int receiver = 0; receiver < trip->hierarchy->node_size;
         receiver++, to += row, from += bytes)
      hpcr_copy(to, from, bytes);
  }
  char *windows = hpcr_windows_in(trip, &trip->call->out, round, round->own);
  hpcr_step_scatter(trip, round->sent, windows, row);
  hpcr_write_windows(trip, round, windows);
}

const hpcr_stages hpcr_alltoall_stages = {plan, before, between, after};
