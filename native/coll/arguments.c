#include "coll/arguments.h"

#include <pthread.h>

#include "host/host.h"

#ifdef HPCR_LARGE_COUNTS
#define HOST(name, ...) \
  (arguments->is_large ? hpcr_host.name##_c(__VA_ARGS__) : hpcr_host.name(__VA_ARGS__))
#else
#define HOST(name, ...) hpcr_host.name(__VA_ARGS__)
#endif
#define SIDE(side) (side)->address, (side)->count, (side)->type

// NOLINTBEGIN(bugprone-narrowing-conversions): a count that came as an int goes back as one
int hpcr_forward(hpcr_collective collective, const hpcr_arguments *arguments) {
  const hpcr_side *send = &arguments->send;
  const hpcr_side *receive = &arguments->receive;
  const MPI_Comm comm = arguments->comm;
  const int root = arguments->root;
  switch (collective) {
    case HPCR_BCAST:
      return HOST(Bcast, SIDE(receive), root, comm);
    case HPCR_REDUCE:
      return HOST(Reduce, send->address, SIDE(receive), arguments->op, root, comm);
    case HPCR_ALLREDUCE:
      return HOST(Allreduce, send->address, SIDE(receive), arguments->op, comm);
    case HPCR_GATHER:
      return HOST(Gather, SIDE(send), SIDE(receive), root, comm);
    case HPCR_SCATTER:
      return HOST(Scatter, SIDE(send), SIDE(receive), root, comm);
    case HPCR_ALLGATHER:
      return HOST(Allgather, SIDE(send), SIDE(receive), comm);
    case HPCR_ALLGATHERV:
      return HOST(Allgatherv, SIDE(send), receive->address, arguments->counts, arguments->offsets,
                  receive->type, comm);
    case HPCR_ALLTOALL:
      return HOST(Alltoall, SIDE(send), SIDE(receive), comm);
    case HPCR_REDUCE_SCATTER_BLOCK:
      return HOST(Reduce_scatter_block, send->address, SIDE(receive), arguments->op, comm);
    default:
      return hpcr_host.Barrier(comm);
  }
}
// NOLINTEND(bugprone-narrowing-conversions)

bool hpcr_host_accepts(hpcr_collective collective, hpcr_arguments alone) {
  static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
  alone.comm = hpcr_private_self;
  alone.root = 0;
  pthread_mutex_lock(&one_at_a_time);
  const int status = hpcr_forward(collective, &alone);
  pthread_mutex_unlock(&one_at_a_time);
  return status == MPI_SUCCESS;
}

bool hpcr_host_accepts_side(const hpcr_side *side) {
  /* MPICH 5 allows no type for no data, and crashes on it otherwise. */
  return (side->type != MPI_DATATYPE_NULL || side->count == 0) &&
         hpcr_host.Send(side->address, side->count > 0, side->type, MPI_PROC_NULL, 0,
                        hpcr_private_self) == MPI_SUCCESS;
}
