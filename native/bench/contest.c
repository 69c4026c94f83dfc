#include "bench/contest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/clock.h"
#include "bench/heat.h"
#include "bench/output.h"

typedef struct {
  pattern *data;
  room tightest;
  entrant *entrants;
  size_t entrant_count;
  heat next;
} contest;

static bool is_heat(const char *word) { return word && isdigit((unsigned char)*word); }

static double take_number(char ***words) {
  if (!is_heat(**words)) fail("--contest takes SECONDS PATIENCE ROUNDS TRACE");
  return strtod(*(*words)++, NULL);
}

static double now_seconds(void) { return 1e-9 * (double)hpcr_now_ns(); }

/* Rank 0's clock decides. */
static bool has_passed(double deadline) {
  int is_late = now_seconds() > deadline;
  sides[HOST].Bcast(&is_late, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return is_late;
}

static hpcr_collective collective_named(const char *name) {
  for (hpcr_collective id = 0; id < HPCR_COLLECTIVE_COUNT; id++) {
    if (strcmp(name, hpcr_collective_name(id)) == 0) return id;
  }
  fail("a collective's name must come before the heats");
}

static void run_heat(contest *all, hpcr_collective id, char *word) {
  trial test = trial_plan(id, all->data, strtoull(word, &word, 10));
  for (all->next.count = 0; *word == ',';) {
    const size_t number = strtoull(word + 1, &word, 10);
    if (number >= all->entrant_count || all->next.count == MOST_IN_A_HEAT)
      fail("a heat has an unknown entrant, or too many");
    all->next.entrants[all->next.count++] = &all->entrants[number];
  }
  if (trial_memory(&test) > all->tightest.bytes) return;
  trial_open(&test);
  heat_run(&all->next, &test);
  trial_close(&test);
}

/* Returns the words that are left. */
static char **run_collective(contest *all, char **words, double deadline) {
  const hpcr_collective id = collective_named(*words++);
  for (; is_heat(*words); words++, all->next.number++) {
    if (!has_passed(deadline)) run_heat(all, id, *words);
  }
  for (size_t i = 0; i < all->entrant_count; i++) entrant_close(&all->entrants[i]);
  fflush(stdout);
  return words;
}

static size_t count_heats(char **words, bool of_all_collectives) {
  size_t count = 0;
  for (words++; *words && (of_all_collectives || is_heat(*words)); words++)
    count += is_heat(*words);
  return count;
}

void run_contest(char **words, pattern *data, room tightest) {
  /* Each line would wake the launcher and hpcrun, on cores that the ranks are using. */
  static char held_output[1 << 18];
  setvbuf(stdout, held_output, _IOFBF, sizeof held_output);

  contest all = {.data = data, .tightest = tightest};
  const double deadline = now_seconds() + take_number(&words);
  all.next.patience_seconds = (unsigned)take_number(&words);
  all.next.rounds = hpcr_min((size_t)take_number(&words), MOST_ROUNDS);
  all.next.is_traced = take_number(&words) != 0;
  while (words[all.entrant_count] && strchr(words[all.entrant_count], ':')) all.entrant_count++;
  all.entrants = calloc(all.entrant_count + 1, sizeof *all.entrants);
  if (!all.entrants) fail("out of memory");
  for (size_t i = 0; i < all.entrant_count; i++) all.entrants[i] = entrant_parse(*words++);
  while (*words) {
    const double share =
        (double)count_heats(words, false) / (double)hpcr_max(count_heats(words, true), 1);
    words = run_collective(&all, words, now_seconds() + share * (deadline - now_seconds()));
  }
  free(all.entrants);
}
