#include "stats/timer.h"

enum { EXACT_CALLS = 256, MEAN_GAP = 64 };
/* A short call that took longer was interrupted, and the excess speaks for no other call. */
static const uint64_t LONGEST_TYPICAL = 50 * HPCR_MICROSECOND;

static hpcr_counters unreported;
hpcr_counters *hpcr_live_counters = &unreported;
bool hpcr_counters_are_contended = true;
HPCR_THREAD_LOCAL uint32_t hpcr_calls_until_sample;

static uint64_t clock_cost_ns;
static HPCR_THREAD_LOCAL uint32_t exact_calls;
static HPCR_THREAD_LOCAL uint64_t random_state;

HPCR_EXPORT const hpcr_counters *hpcr_own_counters(void) { return hpcr_live_counters; }

void hpcr_timer_init(hpcr_counters *counters, bool threaded) {
  enum { READS = 8, TRIES = 8 };
  if (counters) hpcr_live_counters = counters;
  hpcr_counters_are_contended = threaded;
  clock_cost_ns = UINT64_MAX;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    uint64_t first = hpcr_now_ns();
    uint64_t last = first;
    for (int i = 0; i < READS; i++) last = hpcr_now_ns();
    clock_cost_ns = hpcr_min(clock_cost_ns, (last - first) / READS);
  }
}

/* Gaps are random so that they cannot fall in step with a loop of the program. */
hpcr_timer hpcr_timer_sample(void) {
  uint64_t now = hpcr_now_ns();
  if (exact_calls < EXACT_CALLS) {
    exact_calls++;
    random_state = now | 1;
    return (hpcr_timer){now, 1};
  }
  hpcr_calls_until_sample = (uint32_t)(hpcr_next_random(&random_state) % (2 * MEAN_GAP - 1));
  return (hpcr_timer){now, MEAN_GAP};
}

uint64_t hpcr_timer_estimate(hpcr_timer timer, uint64_t long_wait_ns) {
  uint64_t elapsed = hpcr_now_ns() - timer.begun;
  uint64_t typical = elapsed - hpcr_min(elapsed, long_wait_ns + clock_cost_ns);
  return elapsed + hpcr_min(typical, LONGEST_TYPICAL) * (timer.weight - 1);
}
