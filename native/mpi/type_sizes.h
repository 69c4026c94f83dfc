/* The bytes of a message, for counting. */
#ifndef HPCR_MPI_TYPE_SIZES_H
#define HPCR_MPI_TYPE_SIZES_H

#include "host/host.h"
#include "stats/thread.h"

/* To be increased before a datatype is freed. */
extern _Atomic uint32_t hpcr_type_frees;

uint64_t hpcr_ask_type_size(MPI_Datatype type, hpcr_memo *memo);

/* 0 for what the host will refuse. Only for a counted call, whose thread has a desk. */
HPCR_INLINE uint64_t hpcr_bytes_of(MPI_Count count, MPI_Datatype type) {
  if (count <= 0) return 0;
  const uintptr_t handle = (uintptr_t)type;
  hpcr_memo *memo = &hpcr_this_thread.desk->types[hpcr_scatter(handle, HPCR_HANDLE_MEMO_BITS)];
  const bool is_known = memo->handle == handle && memo->stamp == hpcr_stamp(&hpcr_type_frees, 0);
  return (uint64_t)count * (HPCR_LIKELY(is_known) ? memo->bytes : hpcr_ask_type_size(type, memo));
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
