/* What a thread counts with. It gets a desk at its first call of MPI, and leaves it to another when
 * it ends. The first desks have a ledger each; all further ones share the last, under a lock. */
#ifndef HPCR_STATS_THREAD_H
#define HPCR_STATS_THREAD_H

#include <stdatomic.h>

#include "stats/ledger.h"

/* A remembered answer about a handle. Freed handles come back as other objects, so the stamp holds
 * a count of the frees, which starts at 1, and whatever else the question had. */
typedef struct {
  uintptr_t handle;
  uint64_t stamp;
  uint64_t bytes;
  void *pointer;
} hpcr_memo;

enum { HPCR_PEER_MEMO_BITS = 8, HPCR_HANDLE_MEMO_BITS = 6 };

static inline uint64_t hpcr_stamp(const _Atomic uint32_t *frees, int rest) {
  return (uint64_t)atomic_load_explicit(frees, memory_order_relaxed) << 32 | (uint32_t)rest;
}

typedef struct hpcr_desk {
  hpcr_memo peers[1 << HPCR_PEER_MEMO_BITS];
  hpcr_memo types[1 << HPCR_HANDLE_MEMO_BITS];
  hpcr_memo requests[1 << HPCR_HANDLE_MEMO_BITS];
  uint32_t number; /* from 1 */
  bool shares_ledger;
  hpcr_position unseen_position; /* for one that does */
  uint64_t millisecond;          /* stands in for the tick where all calls are timed */
  struct hpcr_desk *next_free;
} hpcr_desk;

typedef struct {
  uint64_t tick; /* at its last reading of the clock; HPCR_NO_TICK if all its calls must be timed */
  hpcr_ledger *ledger;
  hpcr_position *position;
  hpcr_desk *desk;
  hpcr_laps laps;
} hpcr_thread;

extern HPCR_THREAD_LOCAL hpcr_thread hpcr_this_thread;

/* From now on threads get desks, and this one gets the first. */
void hpcr_threads_open(void);

/* False before that, in a forked child, and if memory ran out. */
bool hpcr_thread_take_desk(void);

#endif
