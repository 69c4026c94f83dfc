/* What the layer takes of memory and of the host's requests. For two ranks, in `always`. */
#include "test/matching/backlog.h"
#include "test/matching/heap.h"
#include "test/matching/scenarios.h"

enum { MOST_BYTES_PER_ENTRY = 128, MANY = 4100 };

static void check_bytes_since(size_t before, int entries) {
  CHECK(library_heap.bytes <= before + MOST_BYTES_PER_ENTRY * (size_t)entries,
        "%zu bytes for %d entries", library_heap.bytes - before, entries);
}

static void pass_receives(MPI_Comm comm, int count) {
  const size_t before = library_heap.bytes;
  backlog posted = post_backlog(comm, 1 - world_rank, count);
  check_held(count);
  check_bytes_since(before, count);
  HOST(Barrier)(MPI_COMM_WORLD);
  send_backlog(comm, 1 - world_rank, count);
  finish_backlog(&posted);
  check_bytes_since(before, count);
}

static void pass_messages(MPI_Comm comm, int count) {
  const size_t before = library_heap.bytes;
  send_backlog(comm, 1 - world_rank, count + 1);
  for (int tag = 0; tag <= count; tag++) {
    int value = -1;
    MPI_Recv(&value, 1, MPI_INT, 1 - world_rank, tag, comm, MPI_STATUS_IGNORE);
    CHECK(value == tag, "tag %d got %d", tag, value);
    if (tag > 0) continue;
    check_kept(count);
    check_bytes_since(before, count);
    HOST(Barrier)(MPI_COMM_WORLD);
  }
  HOST(Barrier)(MPI_COMM_WORLD);
}

/* Just over a power of two, where arrays that double are emptiest. */
void memory(void) {
  void (*const passes[])(MPI_Comm, int) = {pass_messages, pass_receives};
  for (size_t i = 0; i < HPCR_LENGTH(passes); i++) {
    MPI_Comm comm = duplicate_world();
    for (int warming = 0; warming < 2; warming++) passes[i](comm, MANY);
    const size_t allocations = library_heap.allocations;
    for (int steady = 0; steady < 2; steady++) passes[i](comm, MANY);
    CHECK(allocations > 0 && library_heap.allocations == allocations,
          "%zu more allocations in pass %zu", library_heap.allocations - allocations, i);
    MPI_Comm_free(&comm);
  }
}

void no_leak(void) {
  size_t bytes[2];
  for (int stretch = 0; stretch < 2; stretch++) {
    for (int round = 0; round < 4; round++) {
      MPI_Comm comm = duplicate_world();
      backlog posted = post_backlog(comm, 1 - world_rank, DEEP);
      HOST(Barrier)(MPI_COMM_WORLD);
      send_backlog(comm, 1 - world_rank, DEEP);
      finish_backlog(&posted);
      MPI_Comm_free(&comm);
    }
    bytes[stretch] = library_heap.bytes;
  }
  CHECK(bytes[1] <= bytes[0], "from %zu to %zu bytes", bytes[0], bytes[1]);
}

/* The first 1,000 messages are for the newest receives, and the rest come in order. Not in CI:
 * RECEIVES=1000000 matching_test huge_backlog */
void huge_backlog(void) {
  const int count = setting("RECEIVES", 100000);
  const int in_order = count - 1000;
  backlog posted = post_backlog(MPI_COMM_WORLD, 0, world_rank == 1 ? count : 0);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < count && world_rank == 0; i++) {
    const int tag = (in_order + i) % count;
    (i % 1000 ? MPI_Send : MPI_Ssend)(&tag, 1, MPI_INT, 1, tag, MPI_COMM_WORLD);
  }
  finish_backlog(&posted);
}
