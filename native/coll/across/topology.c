#include "coll/across/topology.h"

#include <stdlib.h>

static int by_node_then_rank(const void *left, const void *right) {
  const hpcr_address *a = left;
  const hpcr_address *b = right;
  if (a->host != b->host) return a->host < b->host ? -1 : 1;
  return a->part != b->part ? a->part - b->part : a->rank - b->rank;
}

/* The end of the run of one host's or one node's addresses that starts at `first`. */
static int end_of_run(const hpcr_address *sorted, int size, int first, bool whole_hosts) {
  int end = first + 1;
  while (end < size && sorted[end].host == sorted[first].host &&
         (whole_hosts || sorted[end].part == sorted[first].part))
    end++;
  return end;
}

static hpcr_shape shape_of(const hpcr_address *sorted, int size, bool whole_hosts) {
  hpcr_shape shape = {0, size, 0};
  for (int first = 0, end = 0; first < size; first = end, shape.count++) {
    end = end_of_run(sorted, size, first, whole_hosts);
    if (end - first < shape.smallest) shape.smallest = end - first;
    if (end - first > shape.largest) shape.largest = end - first;
  }
  return shape;
}

/* Names every node by its lowest rank, so that sorting again puts the nodes in that order. */
static void rename_nodes(hpcr_address *sorted, int size) {
  for (int first = 0, end = 0; first < size; first = end) {
    end = end_of_run(sorted, size, first, false);
    const uint64_t lowest = (uint64_t)sorted[first].rank;
    for (int i = first; i < end; i++) sorted[i] = (hpcr_address){lowest, 0, sorted[i].rank};
  }
}

static bool keep_maps(hpcr_topology *topology, const hpcr_address *sorted, int size) {
  int position = 0;
  while (position < size && sorted[position].rank == position) position++;
  if (position == size) return true;
  topology->ranks = malloc((size_t)size * sizeof(int));
  topology->positions = malloc((size_t)size * sizeof(int));
  if (!topology->ranks || !topology->positions) return false;
  for (position = 0; position < size; position++) {
    topology->ranks[position] = sorted[position].rank;
    topology->positions[sorted[position].rank] = position;
  }
  return true;
}

bool hpcr_topology_build(hpcr_topology *topology, hpcr_address *addresses, int size) {
  qsort(addresses, (size_t)size, sizeof *addresses, by_node_then_rank);
  *topology = (hpcr_topology){.nodes = shape_of(addresses, size, false),
                              .hosts = shape_of(addresses, size, true)};
  rename_nodes(addresses, size);
  qsort(addresses, (size_t)size, sizeof *addresses, by_node_then_rank);
  topology->firsts = calloc((size_t)topology->nodes.count + 1, sizeof(int));
  if (!topology->firsts) return false;
  for (int node = 0; node < topology->nodes.count; node++)
    topology->firsts[node + 1] = end_of_run(addresses, size, topology->firsts[node], false);
  return keep_maps(topology, addresses, size);
}

void hpcr_topology_free(hpcr_topology *topology) {
  free(topology->firsts);
  free(topology->ranks);
  free(topology->positions);
}

hpcr_place hpcr_place_of(const hpcr_topology *topology, int rank) {
  const int position = topology->positions ? topology->positions[rank] : rank;
  int low = 0;
  for (int high = topology->nodes.count; high - low > 1;) {
    const int middle = low + (high - low) / 2;
    *(topology->firsts[middle] <= position ? &low : &high) = middle;
  }
  return (hpcr_place){low, position - topology->firsts[low]};
}
