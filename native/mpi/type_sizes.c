#include "mpi/type_sizes.h"

_Atomic uint32_t hpcr_type_frees = 1;

/* MPI_Type_size would raise its error on a communicator whose handler may end the job, where the
 * program's own call would have returned it. */
static bool is_valid(MPI_Datatype type) {
  int unused = 0;
  return type && type != MPI_DATATYPE_NULL &&
         (hpcr_private_self == MPI_COMM_NULL ||
          hpcr_host.Pack_size(0, type, hpcr_private_self, &unused) == MPI_SUCCESS);
}

uint64_t hpcr_ask_type_size(MPI_Datatype type, hpcr_memo *memo) {
  const uint64_t stamp = hpcr_stamp(&hpcr_type_frees, 0);
  MPI_Count size = 0;
  if (!is_valid(type) || hpcr_host.Type_size_x(type, &size) != MPI_SUCCESS || size < 0) return 0;
  *memo = (hpcr_memo){(uintptr_t)type, stamp, (uint64_t)size, NULL};
  return memo->bytes;
}
