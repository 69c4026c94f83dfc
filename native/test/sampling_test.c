/* The booked time against the true one, for seeded programs on a made-up clock. */
#include "stats/sampling.h"

#include <math.h>

#include "base/bits.h"
#include "test/check.h"

enum { FUNCTIONS = 2, SEEDS = 6 };

/* Two functions in turn. The first has the waits, and before it comes the work. Times are in ns. */
typedef struct {
  const char *name;
  uint64_t call;
  uint64_t wait, waits_every;
  uint64_t work, works_every;
  double most_timed;
} program;

static const program PROGRAMS[] = {
    {"short calls", 200, 0, 0, 0, 0, 0.05},
    {"calls of 1 us", 1000, 0, 0, 0, 0, 0.12},
    {"a pattern as long as the mean gap", 200, 3000, 64, 0, 0, 0.06},
    {"waits of 20 us", 200, 20000, 100, 0, 0, 1},
    {"waits of 100 us", 200, 100000, 1000, 0, 0, 1},
    {"waits within a tick", 200, 1000000, 10000, 0, 0, 1},
    {"waits of a few ticks", 200, 15000000, 100000, 0, 0, 1},
    {"three long waits", 200, 500000000, 300000, 0, 0, 0.15},
    {"work between all calls", 200, 0, 0, 10000, 1, 0.7},
    {"work within a tick", 200, 0, 0, 2000000, 3000, 0.1},
    {"long work, and then a long wait", 200, 100000000, 250000, 700000000, 250000, 0.2},
};

typedef struct {
  uint64_t now, tick_period, seen_tick, random, calls, timed;
  hpcr_laps laps;
  hpcr_gauge gauges[FUNCTIONS];
} machine;

/* As stats/span.h does it. */
static uint64_t book_call(machine *thread, int function, uint64_t ns) {
  hpcr_gauge *gauge = &thread->gauges[function];
  const bool is_timed =
      thread->now / thread->tick_period != thread->seen_tick || !hpcr_may_skip(gauge);
  thread->now += ns;
  thread->calls++;
  thread->timed += is_timed;
  if (!is_timed && thread->now / thread->tick_period == thread->seen_tick) return 0;
  thread->seen_tick = thread->now / thread->tick_period;
  const hpcr_sample sample = {.earlier_calls = thread->calls / FUNCTIONS,
                              .ended_ns = thread->now,
                              .elapsed_ns = ns,
                              .weight = is_timed ? hpcr_sample_weight(gauge) : 0};
  return hpcr_sample_end(gauge, &thread->laps, sample);
}

static uint64_t about(machine *thread, uint64_t ns) {
  return ns / 2 + hpcr_next_random(&thread->random) % (ns + 1);
}

static void check_program(const program *test, uint64_t seed) {
  static const uint64_t tick_periods[] = {1000000, 4000000, 10000000};
  const uint64_t steps = 1000000;
  machine thread = {.tick_period = tick_periods[seed % 3],
                    .random = hpcr_scatter(seed, 63),
                    .laps.random = hpcr_scatter(seed + SEEDS, 63)};
  double truth[FUNCTIONS] = {0};
  double booked[FUNCTIONS] = {0};
  for (uint64_t step = 1; step <= steps; step++) {
    if (test->work && step % test->works_every == 0) thread.now += about(&thread, test->work);
    for (int function = 0; function < FUNCTIONS; function++) {
      const bool waits = function == 0 && test->wait && step % test->waits_every == 0;
      const uint64_t ns = about(&thread, waits ? test->wait : test->call);
      truth[function] += (double)ns;
      booked[function] += (double)book_call(&thread, function, ns);
    }
  }
  const double timed = (double)thread.timed / (double)(FUNCTIONS * steps);
  for (int function = 0; function < FUNCTIONS; function++)
    CHECK(fabs(booked[function] / truth[function] - 1) < 0.05,
          "%s, seed %d: function %d got %g of its time", test->name, (int)seed, function,
          booked[function] / truth[function]);
  CHECK(timed <= test->most_timed, "%s, seed %d: %g of the calls were timed", test->name, (int)seed,
        timed);
}

int main(void) {
  for (size_t i = 0; i < HPCR_LENGTH(PROGRAMS); i++) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) check_program(&PROGRAMS[i], seed);
  }
  return 0;
}
