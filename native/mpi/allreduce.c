/* MPI_Allreduce: decide, count, forward. */
#include "coll/allreduce.h"

#include "mpi/export.h"
#include "stats/timer.h"

/* From this many elements, reading the clock twice is lost in the call. */
enum { ALWAYS_TIMED_COUNT = 8192 };

typedef int (*forward_fn)(const hpcr_allreduce_args *args);

static inline uint64_t take_long_wait(void) {
  const uint64_t ns = hpcr_long_wait_ns;
  hpcr_long_wait_ns = 0;
  return ns;
}

__attribute__((noinline)) static int leave_to_host(const hpcr_allreduce_args *args,
                                                   forward_fn forward, hpcr_path reason) {
  const uint64_t begun = hpcr_now_ns() - take_long_wait();
  const int status = forward(args);
  const uint64_t ns = hpcr_now_ns() - begun;
  /* Only a call that succeeded is known to have a valid datatype. */
  MPI_Count size = 0;
  if (status == MPI_SUCCESS && args->count > 0) PMPI_Type_size_x(args->datatype, &size);
  hpcr_tally_add(&hpcr_live_counters->calls[HPCR_ALLREDUCE][reason],
                 (uint64_t)args->count * (uint64_t)size, ns);
  return status;
}

HPCR_INLINE int serve(const hpcr_allreduce_args *args, forward_fn forward) {
  const hpcr_timer timer = hpcr_timer_start(args->count >= ALWAYS_TIMED_COUNT);
  size_t bytes = 0;
  const hpcr_path path = hpcr_allreduce(args, &bytes);
  if (HPCR_UNLIKELY(!hpcr_path_is_ours(path))) {
    const hpcr_allreduce_args in_memory = *args;
    return leave_to_host(&in_memory, forward, path);
  }
  uint64_t ns = take_long_wait();
  if (timer.weight) ns = hpcr_timer_estimate(timer, ns);
  hpcr_tally_add(&hpcr_live_counters->calls[HPCR_ALLREDUCE][path], bytes, ns);
  return MPI_SUCCESS;
}

static int forward_int_count(const hpcr_allreduce_args *args) {
  return hpcr_host.Allreduce(args->send, args->receive, (int)args->count, args->datatype, args->op,
                             args->comm);
}

static int allreduce(const void *send, void *receive, int count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm) {
  return serve(&(hpcr_allreduce_args){send, receive, count, datatype, op, comm}, forward_int_count);
}

HPCR_DEFINE_MPI(Allreduce, allreduce,
                (const void *send, void *receive, int count, MPI_Datatype datatype, MPI_Op op,
                 MPI_Comm comm),
                (send, receive, count, datatype, op, comm))

#ifdef HPCR_LARGE_COUNTS
static int forward_large_count(const hpcr_allreduce_args *args) {
  return hpcr_host.Allreduce_c(args->send, args->receive, args->count, args->datatype, args->op,
                               args->comm);
}

static int allreduce_c(const void *send, void *receive, MPI_Count count, MPI_Datatype datatype,
                       MPI_Op op, MPI_Comm comm) {
  return serve(&(hpcr_allreduce_args){send, receive, count, datatype, op, comm},
               forward_large_count);
}

HPCR_DEFINE_MPI(Allreduce_c, allreduce_c,
                (const void *send, void *receive, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                 MPI_Comm comm),
                (send, receive, count, datatype, op, comm))
#endif
