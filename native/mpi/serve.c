#include "mpi/serve.h"

/* The side that describes this rank's own block, among those that the call did not ignore. */
static hpcr_side own_side(hpcr_collective collective, const hpcr_arguments *arguments) {
  const bool is_across_root = hpcr_has_root(collective) && arguments->root == MPI_ROOT;
  if (collective == HPCR_SCATTER)
    return is_across_root || arguments->receive.address == MPI_IN_PLACE ? arguments->send
                                                                        : arguments->receive;
  if (!is_across_root && arguments->send.address != MPI_IN_PLACE) return arguments->send;
  hpcr_side side = arguments->receive;
  if (collective == HPCR_ALLGATHERV) {
    int rank = 0;
    PMPI_Comm_rank(arguments->comm, &rank);
    side.count = hpcr_uneven_count(
        &(hpcr_uneven){.counts = arguments->counts, .is_large = arguments->is_large}, rank);
  }
  return side;
}

/* Only a call that succeeded is known to have valid arguments. */
static uint64_t counted_bytes(hpcr_collective collective, const hpcr_arguments *arguments) {
  if (collective == HPCR_BARRIER || (hpcr_has_root(collective) && arguments->root == MPI_PROC_NULL))
    return 0;
  const hpcr_side side = own_side(collective, arguments);
  MPI_Count size = 0;
  int blocks = 1;
  if (side.count > 0) PMPI_Type_size_x(side.type, &size);
  if (hpcr_sends_to_each(collective)) PMPI_Comm_size(arguments->comm, &blocks);
  return (uint64_t)side.count * (uint64_t)size * (uint64_t)blocks;
}

int hpcr_leave_to_host(hpcr_collective collective, const hpcr_arguments *arguments,
                       hpcr_path reason) {
  const uint64_t begun = hpcr_now_ns() - hpcr_take_long_wait();
  const int status = hpcr_forward(collective, arguments);
  const uint64_t ns = hpcr_now_ns() - begun;
  hpcr_tally_add(&hpcr_live_counters->calls[collective][reason],
                 status == MPI_SUCCESS ? counted_bytes(collective, arguments) : 0, ns);
  return status;
}
