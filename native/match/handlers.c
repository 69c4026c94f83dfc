#include "match/handlers.h"

#ifndef OPEN_MPI

/* An unset handler reads as fatal but defers to another, which setting it again would end. */
static void mute(hpcr_muted *muted, MPI_Comm comm, bool even_if_fatal) {
  MPI_Errhandler handler = MPI_ERRORS_ARE_FATAL;
  hpcr_bare.Comm_get_errhandler(comm, &handler);
  if (handler == MPI_ERRORS_ARE_FATAL && !even_if_fatal) return;
  muted->comms[muted->count] = comm;
  muted->handlers[muted->count++] = handler;
  hpcr_bare.Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
}

hpcr_muted hpcr_mute_handlers(MPI_Comm comm) {
  hpcr_muted muted = {.owner = comm};
  mute(&muted, comm, false);
  if (comm != MPI_COMM_WORLD) mute(&muted, MPI_COMM_WORLD, muted.count > 0);
  if (comm != MPI_COMM_SELF) mute(&muted, MPI_COMM_SELF, false);
  return muted;
}

int hpcr_unmute_handlers(hpcr_muted *muted, int error) {
  for (int i = 0; i < muted->count; i++) {
    hpcr_bare.Comm_set_errhandler(muted->comms[i], muted->handlers[i]);
    hpcr_bare.Errhandler_free(&muted->handlers[i]);
  }
  if (error != MPI_SUCCESS) hpcr_bare.Comm_call_errhandler(muted->owner, error);
  return error;
}

#endif
