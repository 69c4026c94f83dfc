/* MPICH gives the error of a nonblocking receive to the handler of MPI_COMM_WORLD or MPI_COMM_SELF,
 * and that of a blocking or persistent one, for which it stands here, to its communicator's. */
#ifndef HPCR_MATCH_HANDLERS_H
#define HPCR_MATCH_HANDLERS_H

#include "match/state.h"

#ifdef OPEN_MPI
#define HPCR_REPORTING_ON(comm, call) ((void)(comm), (call))
#else

typedef struct {
  MPI_Comm owner;
  int count;
  MPI_Comm comms[3];
  MPI_Errhandler handlers[3];
} hpcr_muted;

hpcr_muted hpcr_mute_handlers(MPI_Comm comm);

/* Also reports `error` on the owner, and returns it. */
int hpcr_unmute_handlers(hpcr_muted *muted, int error);

#define HPCR_REPORTING_ON(comm, call)            \
  ({                                             \
    hpcr_muted muted = hpcr_mute_handlers(comm); \
    hpcr_unmute_handlers(&muted, call);          \
  })
#endif

#endif
