#include "host/private_comm.h"

/* A sixteenth of what the host has: MPICH has 2,048 context ids, and Open MPI 65,536. */
#ifdef OPEN_MPI
enum { MANY = 4096 };
#else
enum { MANY = 128 };
#endif

static _Atomic int held;

bool hpcr_private_comms_are_many(void) { return held >= MANY; }

bool hpcr_private_split(MPI_Comm comm, int color, int key, MPI_Comm *result) {
  MPI_Errhandler handler;
  PMPI_Comm_get_errhandler(comm, &handler);
  PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  const bool made = PMPI_Comm_split(comm, color, key, result) == MPI_SUCCESS;
  PMPI_Comm_set_errhandler(comm, handler);
  PMPI_Errhandler_free(&handler);
  if (!made) *result = MPI_COMM_NULL;
  if (*result != MPI_COMM_NULL) {
    PMPI_Comm_set_errhandler(*result, MPI_ERRORS_ARE_FATAL);
    held++;
  }
  return made;
}

void hpcr_private_free(MPI_Comm *comm) {
  if (*comm == MPI_COMM_NULL) return;
  PMPI_Comm_free(comm);
  held--;
}
