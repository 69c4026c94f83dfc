/* What a thread counts with. It gets a desk at its first call of MPI, and leaves it to another when
 * it ends. The first desks have a ledger each; all further ones share the last, under a lock. */
#ifndef HPCR_STATS_THREAD_H
#define HPCR_STATS_THREAD_H

#include "stats/memos.h"

typedef struct hpcr_desk {
  hpcr_memos memos;
  uint32_t number; /* from 1 */
  bool shares_ledger;
  hpcr_position unseen_position; /* for one that does */
  uint64_t millisecond;          /* stands in for the tick where all calls are timed */
  bool is_taken;
  struct hpcr_desk *_Atomic next;
} hpcr_desk;

/* By number. The list only grows, so any thread may walk it. */
extern hpcr_desk *_Atomic hpcr_all_desks;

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
