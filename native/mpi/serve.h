/* What every collective does: decide, count, forward. */
#ifndef HPCR_MPI_SERVE_H
#define HPCR_MPI_SERVE_H

#include "coll/coll.h"
#include "coll/run.h"
#include "stats/timer.h"

/* From this size, reading the clock twice is lost in the call. */
#define HPCR_ALWAYS_TIMED_BYTES (32 * HPCR_KIB)

int hpcr_leave_to_host(hpcr_collective collective, const hpcr_arguments *arguments,
                       hpcr_path reason);

static inline uint64_t hpcr_take_long_wait(void) {
  const uint64_t ns = hpcr_long_wait_ns;
  hpcr_long_wait_ns = 0;
  return ns;
}

HPCR_INLINE int hpcr_serve(hpcr_collective collective, const hpcr_arguments *arguments) {
  if (HPCR_UNLIKELY(hpcr_obstacles[collective] != HPCR_PATH_OPEN))
    return hpcr_leave_to_host(collective, arguments, hpcr_obstacles[collective]);
  hpcr_team *team = hpcr_find_team(arguments->comm);
  if (HPCR_UNLIKELY(!team)) return hpcr_leave_to_host(collective, arguments, HPCR_PATH_ARGUMENTS);
  if (HPCR_UNLIKELY(team->obstacle != HPCR_PATH_OPEN &&
                    team->obstacle != HPCR_PATH_NEW_COMMUNICATOR))
    return hpcr_leave_to_host(collective, arguments, team->obstacle);

  hpcr_description described;
  hpcr_path path = hpcr_describe(collective, arguments, team, &described);
  if (HPCR_UNLIKELY(path != HPCR_PATH_OPEN)) return hpcr_leave_to_host(collective, arguments, path);
  /* A wait inside the host is not known to be long, so calls that may have one are all timed. */
  const hpcr_timer timer = hpcr_timer_start(described.counted_bytes >= HPCR_ALWAYS_TIMED_BYTES ||
                                            team->hierarchy || team->tree_comm != MPI_COMM_NULL);
  path = hpcr_run(team, collective, &described);
  hpcr_description_close(&described);
  if (HPCR_UNLIKELY(!hpcr_path_is_ours(path)))
    return hpcr_leave_to_host(collective, arguments, path);

  uint64_t ns = hpcr_take_long_wait();
  if (timer.weight) ns = hpcr_timer_estimate(timer, ns);
  hpcr_tally_add(&hpcr_live_counters->calls[collective][path], described.counted_bytes, ns);
  if (HPCR_LIKELY(!described.call.is_truncated)) return MPI_SUCCESS;
  PMPI_Comm_call_errhandler(arguments->comm, MPI_ERR_TRUNCATE);
  return MPI_ERR_TRUNCATE;
}

#endif
