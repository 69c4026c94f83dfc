/* What every collective does: decide, count, forward. */
#ifndef HPCR_MPI_SERVE_H
#define HPCR_MPI_SERVE_H

#include "coll/coll.h"
#include "coll/common_case.h"
#include "coll/node/run.h"
#include "coll/team.h"
#include "stats/timer.h"

/* From this size, reading the clock twice is lost in the call. */
#define HPCR_ALWAYS_TIMED_BYTES (32 * HPCR_KIB)

/* `team` is NULL if the collective is off or the host rejects the communicator. */
int hpcr_serve_generally(hpcr_collective collective, const hpcr_arguments *arguments,
                         hpcr_team *team);
int hpcr_leave_to_host(hpcr_collective collective, const hpcr_arguments *arguments,
                       hpcr_path reason);
HPCR_COLD int hpcr_report_truncation(MPI_Comm comm);

static inline uint64_t hpcr_take_long_wait(void) {
  const uint64_t ns = hpcr_long_wait_ns;
  hpcr_long_wait_ns = 0;
  return ns;
}

HPCR_INLINE void hpcr_count_served(hpcr_collective collective, hpcr_path algorithm, size_t bytes,
                                   hpcr_timer timer) {
  uint64_t ns = hpcr_take_long_wait();
  if (timer.weight) ns = hpcr_timer_estimate(timer, ns);
  hpcr_tally_add(&hpcr_live_counters->calls[collective][algorithm], bytes, ns);
}

/* Only copies' addresses escape, which lets the tiny case stay in registers. */
HPCR_INLINE int hpcr_serve(hpcr_collective collective, const hpcr_arguments *arguments) {
  hpcr_team *team = HPCR_LIKELY(hpcr_obstacles[collective] == HPCR_PATH_OPEN)
                        ? hpcr_find_team(arguments->comm)
                        : NULL;
  hpcr_call call;
  hpcr_uneven uneven;
  if (collective == HPCR_BARRIER) call = (hpcr_call){.note = HPCR_BARRIER_NOTE};
  if (HPCR_UNLIKELY(
          !team || !(team->usual >> collective & 1) ||
          (collective != HPCR_BARRIER &&
           !hpcr_describe_common(collective, arguments, team->rank, team->size, &call, &uneven)))) {
    const hpcr_arguments in_memory = *arguments;
    return hpcr_serve_generally(collective, &in_memory, team);
  }
  const size_t bytes = hpcr_own_bytes(collective, &call, team->rank, team->size);
  const hpcr_timer timer = hpcr_timer_start(hpcr_max(bytes, call.bytes) >= HPCR_ALWAYS_TIMED_BYTES);
  const hpcr_choice *choice = hpcr_choose(team->choices[collective], call.bytes);
  hpcr_path path = choice->path;
  bool is_truncated = false;
  if (!hpcr_has_root(collective) && path == HPCR_PATH_TINY) {
    if (!hpcr_run_tiny(team->node, collective, &call)) path = HPCR_PATH_PEER_DECLINED;
  } else if (hpcr_path_is_ours(path)) {
    hpcr_call in_memory = call;
    path = hpcr_run_beyond_tiny(team->node, collective, choice, &in_memory);
    is_truncated = in_memory.is_truncated;
  }
  if (HPCR_UNLIKELY(!hpcr_path_is_ours(path))) {
    const hpcr_arguments in_memory = *arguments;
    return hpcr_leave_to_host(collective, &in_memory, path);
  }
  hpcr_count_served(collective, path, bytes, timer);
  return HPCR_UNLIKELY(is_truncated) ? hpcr_report_truncation(arguments->comm) : MPI_SUCCESS;
}

#endif
