#include "stats/sampling.h"

#include "base/bits.h"
#include "base/clock.h"

/* The mean gap between samples widens once there are plenty. */
enum { NARROWEST_GAP = 64, WIDEST_GAP = 512, PLENTY_OF_SAMPLES = 16384 };
enum {
  FIRST_TIMED_CALLS = 1024,
  MOST_SAVED_CALLS = 65536,
  CALLS_SAVED_BY_TIME = 64,
  WAITS_SAVED = 2
};
static const uint64_t PRICE = HPCR_TIMING_PRICE;
/* Waits shorter than a tick are only seen in timed calls, so each pays for finding the next. */
static const uint64_t WAIT_PER_TIMED_CALL = 32;
/* Beyond this a call waited or was interrupted, and the excess speaks for no other call. */
static const uint64_t LONGEST_TYPICAL = 50 * HPCR_MICROSECOND;

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t beyond(uint64_t value, uint64_t limit) { return value - least(value, limit); }

/* Little is saved up, or a slow phase of the program would tax the quick one after it. */
static void earn(hpcr_gauge *gauge, uint64_t credit, uint64_t most) {
  most = least(most, MOST_SAVED_CALLS * PRICE);
  if (gauge->credit < most) gauge->credit = (uint32_t)least(gauge->credit + credit, most);
}

static void earn_by_waiting(hpcr_gauge *gauge, uint64_t ns) {
  const uint64_t credit = beyond(ns, HPCR_USUAL_INTERRUPT_NS) * (PRICE / WAIT_PER_TIMED_CALL);
  earn(gauge, credit, WAITS_SAVED * credit);
}

/* Gaps are random so that they cannot fall in step with a loop of the program. */
static void plan_next(hpcr_gauge *gauge, hpcr_laps *laps, uint64_t calls) {
  const uint64_t gap = NARROWEST_GAP + least(calls / PLENTY_OF_SAMPLES, WIDEST_GAP - NARROWEST_GAP);
  const bool can_pay = gauge->credit >= PRICE;
  if (can_pay) gauge->credit -= PRICE;
  gauge->calls_to_skip = (int16_t)(can_pay ? 0 : hpcr_next_random(&laps->random) % (2 * gap - 1));
  gauge->next_weight = (uint16_t)(gauge->calls_to_skip + 1);
}

/* The lap also holds the short calls before this one, and the work between them. */
static uint64_t long_part_of_lap(const hpcr_laps *laps, uint64_t lap) {
  return lap > LONGEST_TYPICAL + 4 * laps->usual_lap_ns ? lap - laps->usual_lap_ns / 2 : 0;
}

uint64_t hpcr_sample_end(hpcr_gauge *gauge, hpcr_laps *laps, hpcr_sample sample) {
  const uint64_t lap = beyond(sample.ended_ns, laps->read_ns);
  const uint64_t others = beyond(sample.weight, 1);
  const uint64_t unwaited_lap = beyond(lap, sample.waited_ns);
  const uint64_t unexplained = sample.weight ? beyond(sample.elapsed_ns, sample.waited_ns)
                                             : long_part_of_lap(laps, unwaited_lap);
  laps->read_ns = sample.ended_ns;
  earn(gauge, unwaited_lap, CALLS_SAVED_BY_TIME * PRICE);
  if (!sample.knows_waits) earn_by_waiting(gauge, unexplained);
  if (others)
    laps->usual_lap_ns =
        (7 * laps->usual_lap_ns + least(beyond(lap, sample.elapsed_ns), others * PRICE)) / 8;
  if (gauge->calls_to_skip < 0) {
    if (gauge->next_weight == 0) earn(gauge, FIRST_TIMED_CALLS * PRICE, UINT64_MAX);
    plan_next(gauge, laps, sample.earlier_calls);
  }
  return sample.waited_ns + unexplained + others * least(unexplained, LONGEST_TYPICAL);
}
