#include "mpi/volumes.h"

#include "coll/data/buffer.h"

static bool exists(MPI_Comm comm) { return comm && comm != MPI_COMM_NULL; }

static int rank_in(MPI_Comm comm) {
  int rank = 0;
  hpcr_host.Comm_rank(comm, &rank);
  return rank;
}

int hpcr_group_size(MPI_Comm comm) {
  int size = 0;
  if (exists(comm)) hpcr_host.Comm_size(comm, &size);
  return size;
}

static bool is_inter(MPI_Comm comm) {
  int flag = 0;
  if (exists(comm)) hpcr_host.Comm_test_inter(comm, &flag);
  return flag;
}

bool hpcr_is_root(int root, MPI_Comm comm) {
  return root == MPI_ROOT || (exists(comm) && !is_inter(comm) && root == rank_in(comm));
}

int hpcr_target_count(MPI_Comm comm) {
  if (!is_inter(comm)) return hpcr_group_size(comm);
  int size = 0;
  hpcr_host.Comm_remote_size(comm, &size);
  return size;
}

static uint64_t block_bytes(hpcr_blocks blocks, int block) {
  const hpcr_uneven uneven = {.counts = blocks.counts, .is_large = blocks.is_large};
  return hpcr_bytes_of(blocks.counts ? hpcr_uneven_count(&uneven, block) : blocks.count,
                       blocks.types ? blocks.types[block] : blocks.type);
}

uint64_t hpcr_blocks_bytes(hpcr_blocks blocks, int count) {
  uint64_t bytes = 0;
  for (int block = 0; block < count; block++) bytes += block_bytes(blocks, block);
  return bytes;
}

uint64_t hpcr_rooted_bytes(hpcr_side own, hpcr_blocks all, int root, MPI_Comm comm) {
  if (root == MPI_PROC_NULL || root == MPI_ROOT || !exists(comm)) return 0;
  if (own.address != MPI_IN_PLACE) return hpcr_bytes_of(own.count, own.type);
  const int rank = rank_in(comm);
  return hpcr_is_root(root == HPCR_EVERY_RANK ? rank : root, comm) ? block_bytes(all, rank) : 0;
}

static uint64_t cartesian_bytes(hpcr_blocks blocks, MPI_Comm comm) {
  uint64_t bytes = 0;
  int dimensions = 0;
  hpcr_host.Cartdim_get(comm, &dimensions);
  for (int dimension = 0; dimension < dimensions; dimension++) {
    int neighbors[2] = {MPI_PROC_NULL, MPI_PROC_NULL};
    hpcr_host.Cart_shift(comm, dimension, 1, &neighbors[0], &neighbors[1]);
    for (int side = 0; side < 2; side++) {
      if (neighbors[side] != MPI_PROC_NULL) bytes += block_bytes(blocks, 2 * dimension + side);
    }
  }
  return bytes;
}

uint64_t hpcr_neighbor_bytes(hpcr_blocks blocks, MPI_Comm comm) {
  int topology = MPI_UNDEFINED;
  int count = 0;
  int unused = 0;
  if (exists(comm)) hpcr_host.Topo_test(comm, &topology);
  if (topology == MPI_CART) return cartesian_bytes(blocks, comm);
  if (topology == MPI_GRAPH) hpcr_host.Graph_neighbors_count(comm, rank_in(comm), &count);
  if (topology == MPI_DIST_GRAPH)
    hpcr_host.Dist_graph_neighbors_count(comm, &unused, &count, &unused);
  return hpcr_blocks_bytes(blocks, count);
}
