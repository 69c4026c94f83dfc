/* differential_test SEED CASES [FIRST]: the library's collectives against the host's own.
 *
 * A case is a communicator and a burst of calls with nothing between them that synchronises. The
 * host then gets the same calls. A case depends only on the seed, its number, the number of ranks
 * and the settings. Without FIRST, further cases run until every setting has had its turn. */
#include <sys/prctl.h>

#include "test/check.h"
#include "test/differential/audit.h"
#include "test/differential/host_faults.h"
#include "test/differential/traffic.h"
#include "test/differential/wishes.h"

enum { MOST_EXTRA_CASES = 100 };

static int world_rank;

static void roll_calls(call *calls, int count, group *ranks, chance *luck, bool is_long) {
  /* A long burst repeats itself, so that ranks which need not wait get far ahead. */
  const size_t change_one_in = is_long ? 40 : 1;
  for (int i = 0; i < count; i++) {
    const bool repeats = i > 0 && !one_in(&luck->all, change_one_in);
    calls[i].ranks = ranks;
    calls[i].collective = repeats ? calls[i - 1].collective
                                  : (hpcr_collective)roll(&luck->all, HPCR_COLLECTIVE_COUNT);
    calls[i].root = repeats ? calls[i - 1].root : roll(&luck->all, (size_t)ranks->size);
    note_add(&calls[i].story, "call %d: ", i);
    failure_enter_step("making arguments", &calls[i].story);
    call_roll(&calls[i], luck, is_long);
  }
}

/* The rare long delay sends the waiting ranks to sleep. */
static void dawdle(dice *own) {
  if (one_in(own, 10)) usleep((useconds_t)roll(own, one_in(own, 10) ? 3000 : 200));
}

static void run_burst(call *calls, int count, chance *luck) {
  const bool has_delays = one_in(&luck->all, 2);
  const bool has_traffic = one_in(&luck->all, 2) && calls->ranks->size > 1;
  const int sends_before = roll(&luck->own, (size_t)count);
  traffic ring;
  if (has_traffic) traffic_expect(&ring, calls->ranks, &luck->all);
  for (int i = 0; i < count; i++) {
    if (has_delays) dawdle(&luck->own);
    if (has_traffic && i == sends_before) traffic_send(&ring);
    audit_call(&calls[i]);
  }
  if (has_traffic) traffic_finish(&ring);
}

static void run_case(unsigned long seed, unsigned long number) {
  failure_enter_case(seed, number);
  failure_enter_step("making a communicator", NULL);
  chance luck = {.all = dice_for(seed, number)};
  luck.own = dice_for(luck.all.state, (uint64_t)world_rank);
  group_earn_set_ups();
  group ranks = group_roll(&luck.all);
  /* Otherwise the communicator is set up in the middle of the burst. */
  if (!one_in(&luck.all, 4)) {
    for (; ranks.calls_before_set_up > 0; ranks.calls_before_set_up--) ours.Barrier(ranks.comm);
  }

  const bool is_long = one_in(&luck.all, 8);
  const int count = is_long ? 150 : 20;
  call *calls = allocate((size_t)count * sizeof *calls);
  roll_calls(calls, count, &ranks, &luck, is_long);
  run_burst(calls, count, &luck);
  for (int i = 0; i < count; i++) call_host_and_compare(&calls[i]);

  /* The next case gets these handles back, for other types and another communicator. */
  failure_enter_step("freeing", NULL);
  for (int i = 0; i < count; i++) call_free(&calls[i]);
  free(calls);
  group_free(&ranks);
}

static unsigned long number_in(const char *text) {
  char *end = NULL;
  const unsigned long number = strtoul(text, &end, 10);
  CHECK(*text && *text != '-' && !*end, "%s is no whole number", text);
  return number;
}

int main(int argc, char **argv) {
  CHECK(argc == 3 || argc == 4, "usage: differential_test SEED CASES [FIRST]");
  const unsigned long seed = number_in(argv[1]);
  const unsigned long cases = number_in(argv[2]);
  const unsigned long first = argc == 4 ? number_in(argv[3]) : 0;
  /* Yama would deny the single copy. */
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  host_avoid_faulty_algorithms();
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  failure_watch();
  functions_bind();
  wishes_read();
  group_find_nodes();
  reductions_create();

  unsigned long done = 0;
  for (; done < cases; done++) run_case(seed, first + done);
  for (note lacking; argc == 3 && !audit_is_complete(&lacking); done++) {
    EXPECT(done < cases + MOST_EXTRA_CASES, "never ran:%s", lacking.text);
    run_case(seed, done);
  }
  host.Barrier(MPI_COMM_WORLD);
  if (world_rank == 0) {
    printf("%lu cases agree:", done);
    audit_print();
    printf("\n");
  }
  reductions_free();
  return MPI_Finalize();
}
