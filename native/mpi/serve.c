#include "mpi/serve.h"

#include "coll/run.h"
#include "host/host.h"
#include "mpi/volumes.h"

int hpcr_leave_to_host(hpcr_collective collective, const hpcr_arguments *arguments,
                       hpcr_path reason, const hpcr_span *span) {
  const int status = hpcr_forward(collective, arguments);
  const bool has_bytes = status == MPI_SUCCESS && span->kind != HPCR_UNCOUNTED;
  hpcr_count_collective(span, collective, reason,
                        has_bytes ? hpcr_collective_bytes(collective, arguments) : 0);
  return status;
}

int hpcr_report_truncation(MPI_Comm comm) {
  hpcr_host.Comm_call_errhandler(comm, MPI_ERR_TRUNCATE);
  return MPI_ERR_TRUNCATE;
}

int hpcr_serve_generally(hpcr_collective collective, const hpcr_arguments *arguments,
                         hpcr_team *team, hpcr_span *span) {
  if (!team) {
    const hpcr_path obstacle = hpcr_obstacles[collective];
    return hpcr_leave_to_host(collective, arguments,
                              obstacle == HPCR_PATH_OPEN ? HPCR_PATH_ARGUMENTS : obstacle, span);
  }
  if (team->obstacle != HPCR_PATH_OPEN && team->obstacle != HPCR_PATH_NEW_COMMUNICATOR)
    return hpcr_leave_to_host(collective, arguments, team->obstacle, span);
  hpcr_description described;
  hpcr_path path = hpcr_describe(collective, arguments, team, &described);
  if (path != HPCR_PATH_OPEN) return hpcr_leave_to_host(collective, arguments, path, span);

  const size_t bytes = hpcr_own_bytes(collective, &described.call, team->rank, team->size);
  /* Beside a step between nodes, too, the clock costs little. */
  if (hpcr_max(bytes, described.call.bytes) >= HPCR_ALWAYS_TIMED_BYTES || team->hierarchy ||
      team->tree_comm != MPI_COMM_NULL)
    hpcr_span_time(span);
  path = hpcr_run(team, collective, &described);
  hpcr_description_close(&described);
  if (!hpcr_path_is_ours(path)) return hpcr_leave_to_host(collective, arguments, path, span);
  hpcr_count_collective(span, collective, path, bytes);
  return described.call.is_truncated ? hpcr_report_truncation(arguments->comm) : MPI_SUCCESS;
}
