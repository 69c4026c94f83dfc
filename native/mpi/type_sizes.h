/* The bytes of a message, for counting. */
#ifndef HPCR_MPI_TYPE_SIZES_H
#define HPCR_MPI_TYPE_SIZES_H

#include "host/host.h"
#include "stats/thread.h"

/* Before it is freed. */
void hpcr_type_size_forget(MPI_Datatype type);

/* The size is 0 for a type that the host will refuse. */
void hpcr_ask_type_size(hpcr_memo *memo, MPI_Datatype type);

/* Only for a counted call, whose thread has a desk. With no data, the type is not looked at. */
HPCR_INLINE uint64_t hpcr_bytes_of(MPI_Count count, MPI_Datatype type) {
  if (count <= 0) return 0;
  hpcr_memo *memo = hpcr_type_memo(&hpcr_this_thread.desk->memos, (uintptr_t)type);
  if (HPCR_UNLIKELY(!hpcr_memo_is_of(memo, (uintptr_t)type))) hpcr_ask_type_size(memo, type);
  return (uint64_t)count * memo->bytes;
}

/* What has arrived. MPI_Get_count would cost as much as all other counting. */
HPCR_INLINE uint64_t hpcr_bytes_received(const MPI_Status *status) {
#if defined(OPEN_MPI) && !defined(MPI_ABI_VERSION)
  return status->_ucount;
#elif defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 30100000 && !defined(MPI_ABI)
  return (uint64_t)((unsigned)status->count_hi_and_cancelled >> 1) << 32 |
         (unsigned)status->count_lo;
#else
  MPI_Count bytes = 0;
  hpcr_host.Get_elements_x(status, MPI_BYTE, &bytes);
  return bytes > 0 ? (uint64_t)bytes : 0;
#endif
}

#endif
