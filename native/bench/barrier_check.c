/* A rank that leaves the barrier tells the late one, which must hear nothing before it enters.
 * That compares no clocks, so neither load nor distance can make a right barrier look wrong. */
#include "bench/barrier_check.h"

#include "base/bits.h"
#include "base/clock.h"

enum { HAS_LEFT_TAG = 1, LOOKS = 20 };
static const uint64_t ALL_DELAYS = 400 * HPCR_MILLISECOND;
static const uint64_t LONGEST_DELAY = 40 * HPCR_MILLISECOND;

/* Returns a rank that has left during the delay, or -1. */
static int listen_for(uint64_t delay) {
  for (int look = 0; look < LOOKS; look++) {
    int has_left = 0;
    MPI_Status message;
    hpcr_sleep(delay / LOOKS);
    MPI_Iprobe(MPI_ANY_SOURCE, HAS_LEFT_TAG, MPI_COMM_WORLD, &has_left, &message);
    if (has_left) return message.MPI_SOURCE;
  }
  return -1;
}

static void come_late(trial *test, side who) {
  const int ranks = test->data->ranks;
  const int early = listen_for(hpcr_min(ALL_DELAYS / (uint64_t)ranks, LONGEST_DELAY));
  if (early >= 0)
    test->faults[who] = (fault){.rank = early, .root = test->data->rank, .is_found = true};
  sides[who].Barrier(test->arguments.comm);
  for (int other = 1; other < ranks; other++)
    MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, HAS_LEFT_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void check_barrier_waits(trial *test, side who) {
  for (int late = 0; late < test->data->ranks; late++) {
    sides[HOST].Barrier(MPI_COMM_WORLD);
    if (late == test->data->rank) {
      come_late(test, who);
    } else {
      sides[who].Barrier(test->arguments.comm);
      MPI_Send(NULL, 0, MPI_BYTE, late, HAS_LEFT_TAG, MPI_COMM_WORLD);
    }
  }
}
