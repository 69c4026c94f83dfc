/* What each persistent request moves, which counts whenever it is started. */
#ifndef HPCR_MPI_PERSISTENT_H
#define HPCR_MPI_PERSISTENT_H

#include <mpi.h>

#include "stats/span.h"

extern _Atomic uint32_t hpcr_persistent_frees;

/* `to` is a rank of MPI_COMM_WORLD, or HPCR_NOBODY if the request is no send. */
void hpcr_persistent_add(MPI_Request request, uint64_t bytes, int to);
void hpcr_persistent_forget(MPI_Request request);
hpcr_load hpcr_ask_persistent(MPI_Request request, hpcr_memo *memo);

/* Only for a counted call, whose thread has a desk. */
HPCR_INLINE hpcr_load hpcr_persistent_load(MPI_Request request) {
  const uintptr_t handle = (uintptr_t)request;
  hpcr_memo *memo = &hpcr_this_thread.desk->requests[hpcr_scatter(handle, HPCR_HANDLE_MEMO_BITS)];
  if (HPCR_LIKELY(memo->handle == handle && memo->stamp == hpcr_stamp(&hpcr_persistent_frees, 0)))
    return (hpcr_load){memo->bytes, memo->pointer};
  return hpcr_ask_persistent(request, memo);
}

/* Books each one's traffic, and returns their bytes. */
uint64_t hpcr_persistent_start_all(int count, const MPI_Request requests[]);

#endif
