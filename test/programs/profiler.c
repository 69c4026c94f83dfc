/* A PMPI tool, as mpiP is one. */
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>

static int calls;

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  calls++;
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Pcontrol(const int level, ...) {
  va_list rest;
  va_start(rest, level);
  const char *name = va_arg(rest, const char *);
  const int number = va_arg(rest, int);
  printf("the tool got %s %d %g\n", name, number, va_arg(rest, double));
  va_end(rest);
  return PMPI_Pcontrol(level);
}

int MPI_Finalize(void) {
  printf("the tool saw %d\n", calls);
  return PMPI_Finalize();
}
