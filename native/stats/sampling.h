/* Which calls to time, and what to book for them. Two clock readings cost more than a short call
 * may bear, so each function earns timed calls: slowly as time passes, and quickly by waiting long.
 * When it has none left, one call in 64 or more is timed and stands for the others. An untimed call
 * that turns out to have spanned a tick of the kernel is measured from the thread's last reading.
 *
 * Times come in as numbers, so that tests need no clock. */
#ifndef HPCR_STATS_SAMPLING_H
#define HPCR_STATS_SAMPLING_H

#include <stdbool.h>
#include <stdint.h>

/* For one function on one thread. All zeros is a new one. */
typedef struct {
  int16_t calls_to_skip;
  uint16_t next_weight;
  uint32_t credit;
} hpcr_gauge;

/* For one thread. */
typedef struct {
  uint64_t read_ns;      /* the end of the last call that read the clock */
  uint64_t usual_lap_ns; /* from one reading to a sample's */
  uint64_t random;       /* not zero */
} hpcr_laps;

/* Credit is in ns of the program's time; this price keeps timing below half a percent of it. */
enum { HPCR_TIMING_PRICE = 32768, HPCR_USUAL_INTERRUPT_NS = 10000 };

/* Whether the next call is timed for itself alone, and the one after it too. Unless it waits,
 * paying is then all that hpcr_sample_end would do. */
static inline bool hpcr_is_prepaid(const hpcr_gauge *gauge) {
  return gauge->next_weight == 1 && gauge->credit >= HPCR_TIMING_PRICE;
}

static inline bool hpcr_may_skip(hpcr_gauge *gauge) { return --gauge->calls_to_skip >= 0; }

/* For a call that is timed, because hpcr_may_skip said no or for a reason of its own: how many
 * calls it stands for. */
static inline uint32_t hpcr_sample_weight(const hpcr_gauge *gauge) {
  return gauge->calls_to_skip < 0 && gauge->next_weight ? gauge->next_weight : 1;
}

typedef struct {
  uint64_t earlier_calls;
  uint64_t ended_ns;
  uint64_t elapsed_ns;
  uint32_t weight; /* 0 if it was not timed, so that only its end is known */
  /* The library's own algorithms measure their long waits in every call, so those earn nothing. */
  bool knows_waits;
  uint64_t waited_ns;
} hpcr_sample;

/* Returns the time to book. */
uint64_t hpcr_sample_end(hpcr_gauge *gauge, hpcr_laps *laps, hpcr_sample sample);

#endif
