/* Which ranks of a communicator share a node. Nodes are numbered by their lowest rank, and a rank's
 * position is its place when ranks are listed node by node. */
#ifndef HPCR_COLL_ACROSS_TOPOLOGY_H
#define HPCR_COLL_ACROSS_TOPOLOGY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t host;
  int part; /* which of the host's nodes, under coll.ranks_per_node */
  int rank;
} hpcr_address;

typedef struct {
  int count;
  int smallest; /* in ranks */
  int largest;
} hpcr_shape;

typedef struct {
  hpcr_shape nodes;
  hpcr_shape hosts;
  int *firsts; /* each node's first position, and then the number of ranks */
  /* Both are NULL where ranks lie in blocks, so that positions are ranks. */
  int *ranks;
  int *positions;
} hpcr_topology;

typedef struct {
  int node;
  int local; /* the rank within it */
} hpcr_place;

/* Reorders `addresses`, one for each rank. False if memory ran out. */
bool hpcr_topology_build(hpcr_topology *topology, hpcr_address *addresses, int size);
void hpcr_topology_free(hpcr_topology *topology);

hpcr_place hpcr_place_of(const hpcr_topology *topology, int rank);

static inline int hpcr_rank_at(const hpcr_topology *topology, int position) {
  return topology->ranks ? topology->ranks[position] : position;
}

static inline int hpcr_node_size(const hpcr_topology *topology, int node) {
  return topology->firsts[node + 1] - topology->firsts[node];
}

#endif
