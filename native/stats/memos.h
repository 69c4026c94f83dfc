/* A thread's remembered answers about MPI's handles, one for each place in a small table. A freed
 * handle comes back as another object, so whoever frees one clears it from every thread's tables.
 */
#ifndef HPCR_STATS_MEMOS_H
#define HPCR_STATS_MEMOS_H

#include <stdatomic.h>

#include "stats/ledger.h"

typedef struct {
  _Atomic uintptr_t handle; /* 0 if the answer holds for no later call */
  int32_t rank;
  int32_t world_rank;
  uint64_t bytes;
  hpcr_peer *peer; /* NULL if nobody's traffic is to be booked */
} hpcr_memo;

enum { HPCR_PEER_MEMO_BITS = 8, HPCR_HANDLE_MEMO_BITS = 6 };

typedef struct {
  hpcr_memo peers[1 << HPCR_PEER_MEMO_BITS];
  hpcr_memo types[1 << HPCR_HANDLE_MEMO_BITS];
  hpcr_memo requests[1 << HPCR_HANDLE_MEMO_BITS];
} hpcr_memos;

HPCR_INLINE hpcr_memo *hpcr_type_memo(hpcr_memos *memos, uintptr_t type) {
  return &memos->types[hpcr_scatter(type, HPCR_HANDLE_MEMO_BITS)];
}

HPCR_INLINE hpcr_memo *hpcr_request_memo(hpcr_memos *memos, uintptr_t request) {
  return &memos->requests[hpcr_scatter(request, HPCR_HANDLE_MEMO_BITS)];
}

HPCR_INLINE hpcr_memo *hpcr_peer_memo(hpcr_memos *memos, uintptr_t handle, int rank) {
  const size_t place = hpcr_scatter(handle, HPCR_PEER_MEMO_BITS) + (size_t)rank;
  return &memos->peers[place % HPCR_LENGTH(memos->peers)];
}

HPCR_INLINE bool hpcr_memo_is_of(const hpcr_memo *memo, uintptr_t handle) {
  return atomic_load_explicit(&memo->handle, memory_order_relaxed) == handle;
}

static inline void hpcr_memo_keep(hpcr_memo *memo, uintptr_t handle) {
  atomic_store_explicit(&memo->handle, handle, memory_order_relaxed);
}

static inline void hpcr_memo_forget(hpcr_memo *memo, uintptr_t handle) {
  if (hpcr_memo_is_of(memo, handle)) hpcr_memo_keep(memo, 0);
}

#endif
