/* Gather, allgather and allgatherv. */
#include "coll/across/blocks.h"

static void gather_before(const hpcr_trip *trip, hpcr_round *round) {
  hpcr_step_gather(trip, hpcr_window_to_read(&trip->call->in, round), round->sent, round->bytes);
  round->data = trip->is_root ? hpcr_windows_in(trip, &trip->call->out, round, round->received)
                              : round->received;
}

static void gather_between(const hpcr_trip *trip, hpcr_round *round) {
  const int bytes = trip->hierarchy->node_size * (int)round->bytes;
  if (hpcr_count_by_node(trip, round, round->bytes)) {
    HPCR_ON_LANE(hpcr_host.Gather, hpcr_host.Igather, round->sent, bytes, MPI_BYTE, round->data,
                 bytes, MPI_BYTE, trip->root.node);
  } else {
    HPCR_ON_LANE(hpcr_host.Gatherv, hpcr_host.Igatherv, round->sent, bytes, MPI_BYTE, round->data,
                 round->counts, round->offsets, MPI_BYTE, trip->root.node);
  }
}

static void gather_after(const hpcr_trip *trip, hpcr_round *round) {
  hpcr_step_to_root(trip, round->data, (size_t)trip->hierarchy->size * round->bytes);
  if (trip->is_root) hpcr_write_windows(trip, round, round->data);
}

const hpcr_stages hpcr_gather_stages = {hpcr_plan_block_windows, gather_before, gather_between,
                                        gather_after};

static size_t part_at(const hpcr_trip *trip, const hpcr_round *round, int position) {
  return hpcr_block_part(&trip->call->out, hpcr_rank_at(&trip->hierarchy->topology, position),
                         round->offset, round->bytes);
}

static void count_uneven_by_node(const hpcr_trip *trip, hpcr_round *round) {
  const hpcr_topology *topology = &trip->hierarchy->topology;
  for (int node = 0, total = 0; node < topology->nodes.count; node++) {
    round->offsets[node] = total;
    for (int position = topology->firsts[node]; position < topology->firsts[node + 1]; position++)
      total += (int)part_at(trip, round, position);
    round->counts[node] = total - round->offsets[node];
  }
}

/* Uneven windows are padded inside the node only. */
static void gather_uneven(const hpcr_trip *trip, hpcr_round *round) {
  const hpcr_hierarchy *hierarchy = trip->hierarchy;
  const int first = hierarchy->topology.firsts[hierarchy->place.node];
  hpcr_buffer_read(&trip->call->in, 0, round->offset, round->own,
                   part_at(trip, round, first + hierarchy->place.local));
  hpcr_step_gather(trip, round->own, round->sent, round->bytes);
  char *end = round->sent;
  for (int local = 0; trip->leads && local < hierarchy->node_size; local++) {
    const size_t bytes = part_at(trip, round, first + local);
    memmove(end, round->sent + (size_t)local * round->bytes, bytes);
    end += bytes;
  }
  count_uneven_by_node(trip, round);
}

static void allgather_before(const hpcr_trip *trip, hpcr_round *round) {
  if (trip->call->out.uneven) {
    gather_uneven(trip, round);
  } else {
    hpcr_step_gather(trip, hpcr_window_to_read(&trip->call->in, round), round->sent, round->bytes);
  }
  round->data = hpcr_windows_in(trip, &trip->call->out, round, round->received);
}

static bool counts_are_equal(const hpcr_trip *trip, const hpcr_round *round) {
  int node = trip->hierarchy->topology.nodes.count - 1;
  while (node > 0 && round->counts[node] == round->counts[0]) node--;
  return node == 0;
}

static void allgather_between(const hpcr_trip *trip, hpcr_round *round) {
  const int *counts = round->counts;
  if (trip->call->out.uneven ? counts_are_equal(trip, round)
                             : hpcr_count_by_node(trip, round, round->bytes)) {
    HPCR_ON_LANE(hpcr_host.Allgather, hpcr_host.Iallgather, round->sent, counts[0], MPI_BYTE,
                 round->data, counts[0], MPI_BYTE);
  } else {
    HPCR_ON_LANE(hpcr_host.Allgatherv, hpcr_host.Iallgatherv, round->sent,
                 counts[trip->hierarchy->place.node], MPI_BYTE, round->data, counts, round->offsets,
                 MPI_BYTE);
  }
}

static void allgather_after(const hpcr_trip *trip, hpcr_round *round) {
  const int last = trip->hierarchy->topology.nodes.count - 1;
  const size_t total = trip->call->out.uneven
                           ? (size_t)round->offsets[last] + (size_t)round->counts[last]
                           : (size_t)trip->hierarchy->size * round->bytes;
  hpcr_step_bcast(trip, trip->leader, round->data, total);
  hpcr_write_windows(trip, round, round->data);
}

const hpcr_stages hpcr_allgather_stages = {hpcr_plan_block_windows, allgather_before,
                                           allgather_between, allgather_after};
