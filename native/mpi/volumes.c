#include "mpi/volumes.h"

#include "coll/data/buffer.h"

static int rank_in(MPI_Comm comm) {
  int rank = 0;
  hpcr_host.Comm_rank(comm, &rank);
  return rank;
}

int hpcr_group_size(MPI_Comm comm) {
  int size = 0;
  hpcr_host.Comm_size(comm, &size);
  return size;
}

int hpcr_target_count(MPI_Comm comm) {
  int is_inter = 0;
  int size = 0;
  hpcr_host.Comm_test_inter(comm, &is_inter);
  (is_inter ? hpcr_host.Comm_remote_size : hpcr_host.Comm_size)(comm, &size);
  return size;
}

int hpcr_neighbor_count(MPI_Comm comm) {
  int topology = MPI_UNDEFINED;
  int count = 0;
  int unused = 0;
  hpcr_host.Topo_test(comm, &topology);
  if (topology == MPI_CART) hpcr_host.Cartdim_get(comm, &count);
  if (topology == MPI_GRAPH) hpcr_host.Graph_neighbors_count(comm, rank_in(comm), &count);
  if (topology == MPI_DIST_GRAPH)
    hpcr_host.Dist_graph_neighbors_count(comm, &unused, &count, &unused);
  return topology == MPI_CART ? 2 * count : count;
}

static uint64_t block_bytes(hpcr_blocks blocks, int block) {
  const hpcr_uneven uneven = {.counts = blocks.counts, .is_large = blocks.is_large};
  return hpcr_bytes_of(hpcr_uneven_count(&uneven, block),
                       blocks.types ? blocks.types[block] : blocks.type);
}

uint64_t hpcr_blocks_bytes(hpcr_blocks blocks, int count) {
  uint64_t bytes = 0;
  for (int block = 0; block < count; block++) bytes += block_bytes(blocks, block);
  return bytes;
}

uint64_t hpcr_rooted_bytes(hpcr_side own, hpcr_blocks all, int root, MPI_Comm comm) {
  if (root == MPI_PROC_NULL || root == MPI_ROOT) return 0;
  return own.address == MPI_IN_PLACE ? block_bytes(all, rank_in(comm))
                                     : hpcr_bytes_of(own.count, own.type);
}
