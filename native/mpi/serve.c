#include "mpi/serve.h"

#include "coll/run.h"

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

int hpcr_report_truncation(MPI_Comm comm) {
  PMPI_Comm_call_errhandler(comm, MPI_ERR_TRUNCATE);
  return MPI_ERR_TRUNCATE;
}

int hpcr_serve_generally(hpcr_collective collective, const hpcr_arguments *arguments,
                         hpcr_team *team) {
  if (!team) {
    const hpcr_path obstacle = hpcr_obstacles[collective];
    return hpcr_leave_to_host(collective, arguments,
                              obstacle == HPCR_PATH_OPEN ? HPCR_PATH_ARGUMENTS : obstacle);
  }
  if (team->obstacle != HPCR_PATH_OPEN && team->obstacle != HPCR_PATH_NEW_COMMUNICATOR)
    return hpcr_leave_to_host(collective, arguments, team->obstacle);
  hpcr_description described;
  hpcr_path path = hpcr_describe(collective, arguments, team, &described);
  if (path != HPCR_PATH_OPEN) return hpcr_leave_to_host(collective, arguments, path);

  const size_t bytes = hpcr_own_bytes(collective, &described.call, team->rank, team->size);
  /* A wait inside the host is not known to be long, so calls that may have one are all timed. */
  const hpcr_timer timer =
      hpcr_timer_start(hpcr_max(bytes, described.call.bytes) >= HPCR_ALWAYS_TIMED_BYTES ||
                       team->hierarchy || team->tree_comm != MPI_COMM_NULL);
  path = hpcr_run(team, collective, &described);
  hpcr_description_close(&described);
  if (!hpcr_path_is_ours(path)) return hpcr_leave_to_host(collective, arguments, path);
  hpcr_count_served(collective, path, bytes, timer);
  return described.call.is_truncated ? hpcr_report_truncation(arguments->comm) : MPI_SUCCESS;
}
