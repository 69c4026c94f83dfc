/* hpcr-bench TYPE OP BYTES...
 *
 * Times MPI_Allreduce as a program gets it beside the host MPI's own, alternately in one process.
 * Rank 0 prints a line of JSON for each size, behind a prefix that tells it from launcher noise.
 * A wrong result ends the run with status 1. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/clock.h"
#include "bench/pattern.h"
#include "stats/counters.h"

#define PREFIX "hpcr-bench: "

typedef enum { HOST, OURS, SIDES } side;
enum { ROUNDS = 15, WARM_UP_CALLS = 8, MOST_CALLS_PER_BATCH = 1000, MOST_BATCHES = 32 };
/* What a side spends in one round, unless a single call takes longer. */
static const double ROUND_SECONDS = 1e-3;
/* Small calls are timed back to back, each into its own output, so that all can be checked. From
 * this size the input is rewritten before every call, as a real program's is: an unchanged buffer
 * stays in the reader's cache and flatters single copy. */
static const size_t BATCH_BYTES = 64 * HPCR_KIB;

static __typeof__(&MPI_Allreduce) allreduce[SIDES];
static const hpcr_counters *(*own_counters)(void);
static pattern data;

typedef struct {
  size_t bytes;
  size_t calls_per_batch;
  size_t batches;
  char *input;
  char *outputs;
  long long wrong_element[SIDES];
} trial;

static void fail(const char *message) {
  fprintf(stderr, "hpcr-bench: %s\n", message);
  MPI_Abort(MPI_COMM_WORLD, 2);
  exit(2);
}

/* The host is the library that defines a function that we do not. */
static void bind_sides(void) {
  Dl_info host;
  void *library = dladdr(dlsym(RTLD_NEXT, "PMPI_Comm_rank"), &host)
                      ? dlopen(host.dli_fname, RTLD_NOW | RTLD_NOLOAD)
                      : NULL;
  void *host_allreduce = library ? dlsym(library, "PMPI_Allreduce") : NULL;
  void *counters = dlsym(RTLD_DEFAULT, "hpcr_own_counters");
  if (!host_allreduce) fail("no shared MPI library is loaded");
  memcpy(&allreduce[HOST], &host_allreduce, sizeof host_allreduce);
  memcpy(&own_counters, &counters, sizeof counters);
  allreduce[OURS] = MPI_Allreduce;
}

/* Returns the slowest rank's seconds per call. */
static double time_round(side who, trial *test) {
  const int count = (int)(test->bytes / data.type.size);
  uint64_t ns = 0;
  for (size_t batch = 0; batch < test->batches; batch++) {
    memset(test->outputs, 0x5a, test->calls_per_batch * test->bytes);
    pattern_refill(&data, test->input, test->bytes);
    MPI_Barrier(MPI_COMM_WORLD);
    const uint64_t begun = hpcr_now_ns();
    for (size_t call = 0; call < test->calls_per_batch; call++) {
      allreduce[who](test->input, test->outputs + call * test->bytes, count, data.type.handle,
                     data.op.handle, MPI_COMM_WORLD);
    }
    ns += hpcr_now_ns() - begun;
    /* On a shared core, one rank's checking would otherwise count as another's time. */
    MPI_Barrier(MPI_COMM_WORLD);
    for (size_t call = 0; call < test->calls_per_batch && test->wrong_element[who] < 0; call++) {
      test->wrong_element[who] =
          pattern_first_error(&data, test->outputs + call * test->bytes, test->bytes);
    }
  }
  double seconds = (double)ns * 1e-9 / (double)(test->batches * test->calls_per_batch);
  allreduce[HOST](MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

static size_t clamp(double value, size_t most) {
  return value < 1 ? 1 : hpcr_min((size_t)value, most);
}

/* Touches the buffers, lets the library settle on an algorithm, and fits a round to its time. */
static void warm_up(trial *test, size_t most_calls) {
  double quickest[SIDES] = {1e9, 1e9};
  test->calls_per_batch = test->batches = 1;
  for (int call = 0; call < WARM_UP_CALLS; call++) {
    for (side who = HOST; who < SIDES; who++) {
      const double seconds = time_round(who, test);
      if (seconds < quickest[who]) quickest[who] = seconds;
    }
  }
  const double calls = ROUND_SECONDS / (quickest[quickest[OURS] > quickest[HOST]] + 1e-9);
  test->calls_per_batch = clamp(calls, most_calls);
  test->batches = clamp(calls / (double)test->calls_per_batch, MOST_BATCHES);
}

static void read_calls(uint64_t calls[HPCR_PATH_COUNT]) {
  for (int path = 0; path < HPCR_PATH_COUNT; path++)
    calls[path] = own_counters ? own_counters()->calls[HPCR_ALLREDUCE][path].calls : 0;
}

static void print_commonest_path(const uint64_t before[HPCR_PATH_COUNT]) {
  uint64_t after[HPCR_PATH_COUNT];
  read_calls(after);
  hpcr_path commonest = HPCR_PATH_DISABLED;
  for (hpcr_path path = HPCR_PATH_TINY; path < HPCR_PATH_COUNT; path++) {
    if (after[path] - before[path] > after[commonest] - before[commonest]) commonest = path;
  }
  printf("\"path\":\"%s\",\"accelerated\":%s", hpcr_path_name(commonest),
         hpcr_path_is_ours(commonest) ? "true" : "false");
}

static void print_samples(const char *name, const double seconds[ROUNDS]) {
  printf(",\"%s\":", name);
  for (int round = 0; round < ROUNDS; round++)
    printf("%c%.6g", round ? ',' : '[', seconds[round] * 1e6);
  putchar(']');
}

/* Returns whether every result was right, on every rank. */
static bool measure(size_t bytes) {
  if (bytes == 0 || bytes % data.type.size || bytes / data.type.size > INT_MAX)
    fail("a size does not fit the type");
  const size_t most_calls = clamp((double)BATCH_BYTES / (double)bytes, MOST_CALLS_PER_BATCH);
  trial test = {.bytes = bytes,
                .input = malloc(bytes),
                .outputs = malloc(most_calls * bytes),
                .wrong_element = {-1, -1}};
  if (!test.input || !test.outputs) fail("out of memory; choose smaller --sizes");
  warm_up(&test, most_calls);

  uint64_t before[HPCR_PATH_COUNT];
  double seconds[SIDES][ROUNDS];
  read_calls(before);
  for (int round = 0; round < ROUNDS; round++) {
    for (int turn = round; turn < round + SIDES; turn++)
      seconds[turn % SIDES][round] = time_round((side)(turn % SIDES), &test);
  }
  free(test.input);
  free(test.outputs);

  /* Not by allreduce, which is what may be broken. */
  long long wrong[SIDES];
  MPI_Reduce(test.wrong_element, wrong, SIDES, MPI_LONG_LONG, MPI_MAX, 0, MPI_COMM_WORLD);
  MPI_Bcast(wrong, SIDES, MPI_LONG_LONG, 0, MPI_COMM_WORLD);
  if (data.rank == 0) {
    printf(PREFIX "{\"bytes\":%zu,", bytes);
    print_commonest_path(before);
    print_samples("hostUs", seconds[HOST]);
    print_samples("oursUs", seconds[OURS]);
    printf(",\"hostWrongAt\":%lld,\"oursWrongAt\":%lld}\n", wrong[HOST], wrong[OURS]);
    fflush(stdout);
  }
  return wrong[HOST] < 0 && wrong[OURS] < 0;
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc < 4 || !pattern_init(&data, argv[1], argv[2], rank, ranks))
    fail("usage: hpcr-bench TYPE OP BYTES...");
  bind_sides();
  bool right = true;
  for (int i = 3; right && i < argc; i++) right = measure(strtoull(argv[i], NULL, 10));
  MPI_Finalize();
  return right ? 0 : 1;
}
