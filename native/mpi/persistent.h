/* What each persistent request moves, which counts whenever it is started. */
#ifndef HPCR_MPI_PERSISTENT_H
#define HPCR_MPI_PERSISTENT_H

#include <mpi.h>

#include "stats/span.h"

/* `to` is a rank of MPI_COMM_WORLD, or HPCR_NOBODY if the request is no send. */
void hpcr_persistent_add(MPI_Request request, uint64_t bytes, int to);
void hpcr_persistent_forget(MPI_Request request);

/* These two are only for a counted call, whose thread has a desk. The second books each request's
 * traffic, and returns their bytes. */
void hpcr_ask_persistent(hpcr_memo *memo, MPI_Request request);
uint64_t hpcr_persistent_start_all(int count, const MPI_Request requests[]);

HPCR_INLINE hpcr_load hpcr_persistent_load(const hpcr_memo *memo) {
  return (hpcr_load){memo->bytes, memo->peer ? &memo->peer->sent : NULL};
}

#endif
