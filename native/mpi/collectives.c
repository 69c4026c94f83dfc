#define COUNT int
#define OFFSET int
#define IS_LARGE false
#define DEFINE HPCR_DEFINE_MPI
#include "mpi/counted_forms.h"

static int barrier(MPI_Comm comm) {
  return hpcr_serve(HPCR_BARRIER, &(hpcr_arguments){.comm = comm});
}

HPCR_DEFINE_MPI(Barrier, barrier, (MPI_Comm comm), (comm))
