#include "host/private_comm.h"

#include "host/host.h"

/* A sixteenth of what the host has: MPICH has 2,048 context ids, and Open MPI 65,536. */
#ifdef OPEN_MPI
enum { MANY = 4096 };
#else
enum { MANY = 128 };
#endif

static _Atomic int held;

static _Atomic bool split_may_starve;

/* Open MPI serves the making of a communicator from an older parent first, so a split waits for any
 * such MPI_Comm_idup. Other ranks need not have started that yet, and its end cannot be seen here.
 */
void hpcr_note_nonblocking_dup(void) {
#ifdef OPEN_MPI
  split_may_starve = true;
#endif
}

bool hpcr_may_split(MPI_Comm comm) {
  return comm == MPI_COMM_WORLD || (held < MANY && !split_may_starve);
}

bool hpcr_private_split(MPI_Comm comm, int color, int key, MPI_Comm *result) {
  MPI_Errhandler handler;
  hpcr_host.Comm_get_errhandler(comm, &handler);
  hpcr_host.Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  const bool made = hpcr_host.Comm_split(comm, color, key, result) == MPI_SUCCESS;
  hpcr_host.Comm_set_errhandler(comm, handler);
  hpcr_host.Errhandler_free(&handler);
  if (!made) *result = MPI_COMM_NULL;
  if (*result != MPI_COMM_NULL) {
    hpcr_host.Comm_set_errhandler(*result, MPI_ERRORS_ARE_FATAL);
    held++;
  }
  return made;
}

void hpcr_private_free(MPI_Comm *comm) {
  if (*comm == MPI_COMM_NULL) return;
  hpcr_host.Comm_free(comm);
  held--;
}
