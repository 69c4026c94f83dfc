#include "mpi/type_sizes.h"

/* MPI_Type_size would raise its error on a communicator whose handler may end the job, where the
 * program's own call would have returned it. */
static bool is_valid(MPI_Datatype type) {
  int unused = 0;
  return type && type != MPI_DATATYPE_NULL &&
         (hpcr_private_self == MPI_COMM_NULL ||
          hpcr_host.Pack_size(0, type, hpcr_private_self, &unused) == MPI_SUCCESS);
}

void hpcr_ask_type_size(hpcr_memo *memo, MPI_Datatype type) {
  MPI_Count size = 0;
  const bool is_known =
      is_valid(type) && hpcr_host.Type_size_x(type, &size) == MPI_SUCCESS && size >= 0;
  memo->bytes = is_known ? (uint64_t)size : 0;
  hpcr_memo_keep(memo, is_known ? (uintptr_t)type : 0);
}

void hpcr_type_size_forget(MPI_Datatype type) {
  for (hpcr_desk *desk = hpcr_all_desks; desk; desk = desk->next)
    hpcr_memo_forget(hpcr_type_memo(&desk->memos, (uintptr_t)type), (uintptr_t)type);
}
