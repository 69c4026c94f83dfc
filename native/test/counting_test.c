/* The quick paths of counting: that they run, and that what they skip is not lost. */
#include <mpi.h>
#include <string.h>

#include "mpi/peers.h"
#include "mpi/type_sizes.h"
#include "stats/books.h"
#include "stats/span.h"
#include "test/check.h"

static int rank;

/* Leaves the function's next call untimed, as long as no tick comes first. */
static void use_up_credit(hpcr_function function, void (*call)(void)) {
  const hpcr_gauge *gauge = &hpcr_this_thread.ledger->functions[function].gauge;
  for (int calls = 0; gauge->calls_to_skip <= 0; calls++) {
    CHECK(calls < 10000000, "%s is always timed", hpcr_function_name(function));
    call();
  }
}

static void receive_nothing(void) {
  MPI_Recv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void untimed_wait_is_booked(void) {
  const hpcr_tally *tally = &hpcr_this_thread.ledger->functions[HPCR_FUNCTION_Recv].tally;
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    hpcr_sleep(400 * HPCR_MILLISECOND);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    return;
  }
  use_up_credit(HPCR_FUNCTION_Recv, receive_nothing);
  const uint64_t before = tally->ns;
  const uint64_t begun = hpcr_now_ns();
  MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  const double share = (double)(tally->ns - before) / (double)(hpcr_now_ns() - begun);
  CHECK(share > 0.95 && share < 1.05, "%g of it", share);
}

static void every_call_is_timed_without_a_tick(void) {
  static const uint64_t standing[2];
  hpcr_quick_clock.coarse_time = standing;
  hpcr_quick_clock.has_tick = false;
  hpcr_this_thread.tick = HPCR_NO_TICK;
  for (int i = 0; i < 10000; i++) {
    hpcr_span span;
    CHECK(hpcr_span_begin(&span, HPCR_FUNCTION_Comm_size, HPCR_ORIGIN) && span.kind == HPCR_TIMED &&
              span.weight == 1,
          "call %d", i);
    hpcr_span_end_apart(&span, HPCR_FUNCTION_Comm_size, HPCR_NO_LOAD);
  }
}

/* The library reads the fields that the hosts keep to themselves. */
static void statuses_are_read_as_the_host_does(void) {
  static const MPI_Count sizes[] = {0, 5, (MPI_Count)1 << 31, ((MPI_Count)1 << 33) + 3};
  for (size_t i = 0; i < HPCR_LENGTH(sizes); i++) {
    MPI_Status status;
    memset(&status, 0, sizeof status);
    MPI_Status_set_elements_x(&status, MPI_BYTE, sizes[i]);
    MPI_Status_set_cancelled(&status, (int)i % 2);
    CHECK(hpcr_bytes_received(&status) == (uint64_t)sizes[i], "%lld", (long long)sizes[i]);
  }
  CHECK(hpcr_bytes_of(1 << 30, MPI_DOUBLE) == UINT64_C(8) << 30, "8 GiB wrapped");
  CHECK(hpcr_size_class(UINT64_C(8) << 30) == 34 && hpcr_size_class(1) == 1, "the classes moved");
}

static void peers_keep_their_entries_as_they_grow(void) {
  enum { PEERS = 5000 };
  for (int pass = 0; pass < 2; pass++) {
    for (int peer = 2; peer < PEERS; peer++) {
      hpcr_peer *entry = hpcr_world_peer(peer);
      CHECK(entry->rank == peer && entry->sent.messages++ == (uint64_t)pass, "peer %d", peer);
    }
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  CHECK(HPCR_MOST_LEDGERS * (sizeof(hpcr_ledger) + 4096) + 32 * sizeof(hpcr_desk) < 1024 * HPCR_KIB,
        "32 threads take %zu and %zu each", sizeof(hpcr_ledger), sizeof(hpcr_desk));
  statuses_are_read_as_the_host_does();
  peers_keep_their_entries_as_they_grow();
  if (hpcr_quick_clock.has_tick) {
    untimed_wait_is_booked();
  } else if (rank == 0) {
    puts("skipped: this kernel's tick cannot be seen, so every call is timed");
  }
  every_call_is_timed_without_a_tick();
  MPI_Finalize();
  return 0;
}
