#include "mpi/volumes.h"

#include "coll/data/buffer.h"
#include "mpi/type_sizes.h"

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

static hpcr_side own_side(hpcr_collective collective, const hpcr_arguments *arguments) {
  const bool is_across_root = hpcr_has_root(collective) && arguments->root == MPI_ROOT;
  if (collective == HPCR_SCATTER)
    return is_across_root || arguments->receive.address == MPI_IN_PLACE ? arguments->send
                                                                        : arguments->receive;
  return is_across_root || arguments->send.address == MPI_IN_PLACE ? arguments->receive
                                                                   : arguments->send;
}

uint64_t hpcr_collective_bytes(hpcr_collective collective, const hpcr_arguments *arguments) {
  MPI_Comm comm = arguments->comm;
  if (collective == HPCR_BARRIER || (hpcr_has_root(collective) && arguments->root == MPI_PROC_NULL))
    return 0;
  if (collective == HPCR_ALLGATHERV) {
    const hpcr_blocks all = {arguments->counts, arguments->is_large, arguments->receive.type, NULL};
    return hpcr_rooted_bytes(arguments->send, all, 0, comm);
  }
  const hpcr_side side = own_side(collective, arguments);
  const int blocks = collective == HPCR_ALLTOALL               ? hpcr_target_count(comm)
                     : collective == HPCR_REDUCE_SCATTER_BLOCK ? hpcr_group_size(comm)
                                                               : 1;
  return hpcr_bytes_of(side.count, side.type) * (uint64_t)blocks;
}
