/* Flips one bit of one 4 KiB allreduce on one rank, in the middle of a benchmark. */
#include <mpi.h>

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  static int calls;
  int rank = 0;
  const int status = PMPI_Allreduce(in, out, count, type, op, comm);
  PMPI_Comm_rank(comm, &rank);
  if (rank == 1 && count == 1024 && ++calls == 20) ((char *)out)[4 * 77] ^= 1;
  return status;
}
