#ifndef HPCR_MATCH_RECEIVES_H
#define HPCR_MATCH_RECEIVES_H

#include "match/evidence.h"
#include "match/messages.h"
#include "match/posted.h"

/* MPI_Recv, after hpcr_seek. */
int hpcr_receive(const hpcr_transfer *receive, hpcr_sought sought, MPI_Status *status);

/* MPI_Irecv of a kept message that was just found. */
int hpcr_receive_kept(const hpcr_transfer *receive, hpcr_sought sought, MPI_Request *request);

/* After the host has posted or started a receive by itself. Returns `error`. */
HPCR_INLINE int hpcr_watch_posted(int error, const MPI_Request *request, MPI_Comm comm) {
  if (HPCR_LIKELY(error == MPI_SUCCESS) && HPCR_UNLIKELY(hpcr_are_receives_piling_up(*request)))
    hpcr_engage(comm);
  return error;
}

#endif
