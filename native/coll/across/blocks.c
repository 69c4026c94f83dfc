#include "coll/across/blocks.h"

void hpcr_plan_block_windows(hpcr_trip *trip) {
  hpcr_plan_windows(trip, (size_t)trip->hierarchy->size);
}

char *hpcr_windows_in(const hpcr_trip *trip, const hpcr_buffer *buffer, const hpcr_round *round,
                      char *scratch) {
  const bool is_just_so = !trip->hierarchy->topology.ranks && !buffer->packer && !buffer->uneven &&
                          buffer->stride == (ptrdiff_t)round->bytes;
  return is_just_so ? buffer->base : scratch;
}

void hpcr_read_windows(const hpcr_trip *trip, const hpcr_round *round, char *windows) {
  const hpcr_buffer *in = &trip->call->in;
  if (windows == in->base) return;
  for (int position = 0; position < trip->hierarchy->size; position++, windows += round->bytes)
    hpcr_buffer_read(in, hpcr_rank_at(&trip->hierarchy->topology, position), round->offset, windows,
                     round->bytes);
}

void hpcr_write_windows(const hpcr_trip *trip, const hpcr_round *round, const char *windows) {
  const hpcr_buffer *out = &trip->call->out;
  if (windows == out->base) return;
  for (int position = 0; position < trip->hierarchy->size; position++) {
    const int rank = hpcr_rank_at(&trip->hierarchy->topology, position);
    const size_t bytes = hpcr_block_part(out, rank, round->offset, round->bytes);
    if (rank != trip->hierarchy->rank || !trip->call->is_in_place)
      hpcr_buffer_write(out, rank, round->offset, windows, bytes);
    windows += bytes;
  }
}

bool hpcr_count_by_node(const hpcr_trip *trip, hpcr_round *round, size_t each) {
  const hpcr_topology *topology = &trip->hierarchy->topology;
  const bool are_equal = topology->nodes.smallest == topology->nodes.largest;
  for (int node = 0; node < (are_equal ? 1 : topology->nodes.count); node++) {
    round->counts[node] = hpcr_node_size(topology, node) * (int)each;
    round->offsets[node] = topology->firsts[node] * (int)each;
  }
  return are_equal;
}
