/* What every collective does: decide, count, forward. */
#ifndef HPCR_MPI_SERVE_H
#define HPCR_MPI_SERVE_H

#include "coll/coll.h"
#include "coll/common_case.h"
#include "coll/node/run.h"
#include "coll/team.h"
#include "stats/span.h"

/* From this size, reading the clock twice is lost in the call. */
#define HPCR_ALWAYS_TIMED_BYTES (32 * HPCR_KIB)

/* `team` is NULL if the collective is off or the host rejects the communicator. */
int hpcr_serve_generally(hpcr_collective collective, const hpcr_arguments *arguments,
                         hpcr_team *team, hpcr_span *span);
int hpcr_leave_to_host(hpcr_collective collective, const hpcr_arguments *arguments,
                       hpcr_path reason, const hpcr_span *span);
HPCR_COLD int hpcr_report_truncation(MPI_Comm comm);

HPCR_INLINE void hpcr_count_collective(const hpcr_span *span, hpcr_collective collective,
                                       hpcr_path path, uint64_t bytes) {
  const uint64_t waited_ns = hpcr_long_wait_ns;
  if (HPCR_UNLIKELY(waited_ns)) hpcr_long_wait_ns = 0;
  hpcr_span_end_on(span, collective, path, (hpcr_load){bytes, NULL}, waited_ns);
}

/* Only copies' addresses escape, which lets the tiny case stay in registers. */
HPCR_INLINE int hpcr_serve(hpcr_collective collective, const hpcr_arguments *arguments) {
  hpcr_span span;
  hpcr_span_begin(&span, collective, __builtin_return_address(0));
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
    return hpcr_serve_generally(collective, &in_memory, team, &span);
  }
  const size_t bytes = hpcr_own_bytes(collective, &call, team->rank, team->size);
  if (HPCR_UNLIKELY(hpcr_max(bytes, call.bytes) >= HPCR_ALWAYS_TIMED_BYTES)) hpcr_span_time(&span);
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
    return hpcr_leave_to_host(collective, &in_memory, path, &span);
  }
  hpcr_count_collective(&span, collective, path, bytes);
  return HPCR_UNLIKELY(is_truncated) ? hpcr_report_truncation(arguments->comm) : MPI_SUCCESS;
}

#endif
