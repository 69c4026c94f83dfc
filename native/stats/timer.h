/* Counting calls at a cost that a 60 ns allreduce can bear. Two clock reads cost as much as that
 * call, so after a thread's first calls, short ones are timed at random and weighted. Long waits,
 * large messages and calls left to the host are always timed. */
#ifndef HPCR_STATS_TIMER_H
#define HPCR_STATS_TIMER_H

#include "base/bits.h"
#include "base/clock.h"
#include "stats/counters.h"

typedef struct {
  uint64_t begun;
  uint32_t weight; /* how many calls this one stands for; 0 if it is not timed */
} hpcr_timer;

extern hpcr_counters *hpcr_live_counters;
extern bool hpcr_counters_are_contended;
extern HPCR_THREAD_LOCAL uint32_t hpcr_calls_until_sample;

/* From now on counts go to `counters`, unless that is NULL. */
void hpcr_timer_init(hpcr_counters *counters, bool threaded);
hpcr_timer hpcr_timer_sample(void);

/* The time to book for a timed call, of which `long_wait_ns` has been measured already. */
uint64_t hpcr_timer_estimate(hpcr_timer timer, uint64_t long_wait_ns);

static inline hpcr_timer hpcr_timer_start(bool is_long) {
  if (is_long) return (hpcr_timer){hpcr_now_ns(), 1};
  if (HPCR_UNLIKELY(hpcr_calls_until_sample == 0)) return hpcr_timer_sample();
  hpcr_calls_until_sample--;
  return (hpcr_timer){0, 0};
}

static inline void hpcr_counter_add(_Atomic uint64_t *counter, uint64_t amount, bool contended) {
  if (contended) {
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
  } else {
    uint64_t sum = atomic_load_explicit(counter, memory_order_relaxed) + amount;
    atomic_store_explicit(counter, sum, memory_order_relaxed);
  }
}

static inline void hpcr_count_step(_Atomic uint64_t *steps, hpcr_path path) {
  hpcr_counter_add(&steps[path], 1, hpcr_counters_are_contended);
}

static inline void hpcr_tally_add(hpcr_tally *tally, uint64_t bytes, uint64_t ns) {
  const bool contended = hpcr_counters_are_contended;
  hpcr_counter_add(&tally->calls, 1, contended);
  hpcr_counter_add(&tally->bytes, bytes, contended);
  if (ns) hpcr_counter_add(&tally->ns, ns, contended);
}

#endif
