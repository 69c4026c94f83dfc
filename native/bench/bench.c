/* hpcr-bench TYPE OP [NAME...] BYTES... [NAME... BYTES...]...
 *
 * Times collectives as a program gets them beside the host MPI's own, alternately in one process.
 * Names, or `all`, share the sizes that follow them; sizes before any name are allreduce's, and
 * barrier needs none. Rank 0 prints a line for each. A wrong result ends the run with status 1.
 * bench/contest.h has the form that `hpcrun tune` uses, and bench/match.h that for matching. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/contest.h"
#include "bench/match.h"
#include "bench/output.h"

static pattern data;
static room tightest;

/* Returns whether every result was right, on every rank. */
static bool run_size(hpcr_collective id, size_t bytes) {
  trial test = trial_plan(id, &data, bytes);
  if (trial_memory(&test) > tightest.bytes) {
    if (data.rank == 0) print_shortage(&test, tightest);
    return true;
  }
  trial_open(&test);
  const measurement result = measure(&test);
  trial_close(&test);
  if (data.rank == 0) print_measurement(&test, &result);
  return !result.faults[HOST].is_found && !result.faults[OURS].is_found;
}

static bool is_size(const char *word) { return word && isdigit((unsigned char)*word); }

static bool run_collective(hpcr_collective id, char **sizes) {
  if (id == HPCR_BARRIER) return run_size(id, 0);
  if (!is_size(*sizes)) fail("sizes must follow the names");
  for (; is_size(*sizes); sizes++) {
    char *end = NULL;
    const size_t bytes = strtoull(*sizes, &end, 10);
    if (*end) fail("a size is a plain number of bytes");
    if (!run_size(id, bytes)) return false;
  }
  return true;
}

static bool stands_for(const char *name, hpcr_collective id) {
  return strcasecmp(name, "all") == 0 || strcasecmp(name, hpcr_collective_name(id)) == 0 ||
         strcasecmp(name, hpcr_collective_function(id)) == 0;
}

static void require_known(const char *name) {
  for (hpcr_collective id = 0; id < HPCR_COLLECTIVE_COUNT; id++) {
    if (stands_for(name, id)) return;
  }
#define LISTED(id, name, function) name ", "
  char message[256];
  snprintf(message, sizeof message,
           "unknown collective '%.64s'; choose from " HPCR_COLLECTIVES(LISTED) "all", name);
#undef LISTED
  fail(message);
}

static bool run_words(char **words) {
  if (is_size(*words) && !run_collective(HPCR_ALLREDUCE, words)) return false;
  for (; *words; words++) {
    char **sizes = words;
    while (*sizes && !is_size(*sizes)) sizes++;
    for (hpcr_collective id = 0; id < HPCR_COLLECTIVE_COUNT; id++) {
      if (stands_for(*words, id) && !run_collective(id, sizes)) return false;
    }
  }
  return true;
}

static bool run_collectives(int argc, char **argv, int rank, int ranks) {
  if (argc < 4 || !pattern_init(&data, argv[1], argv[2], rank, ranks))
    fail("usage: hpcr-bench TYPE OP [NAME...] BYTES...");
  const bool is_contest = strcmp(argv[3], "--contest") == 0;
  for (int i = 3; i < argc && !is_contest; i++) {
    if (!is_size(argv[i])) require_known(argv[i]);
  }
  tightest = tightest_room(rank);
  if (is_contest) run_contest(argv + 4, &data, tightest);
  return is_contest || run_words(argv + 3);
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  sides_bind();
  const bool right = argc > 1 && strcmp(argv[1], "match") == 0
                         ? run_match(argv + 2, rank, ranks)
                         : run_collectives(argc, argv, rank, ranks);
  MPI_Finalize();
  return right ? 0 : 1;
}
