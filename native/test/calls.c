#include "test/calls.h"

#define CALL(name, ...) (on_host ? HOST(name) : MPI_##name)(__VA_ARGS__, given.comm)

int call_collective(hpcr_collective collective, bool on_host, call_arguments given) {
  const int count = given.count;
  int counts[MOST_RANKS];
  int offsets[MOST_RANKS];
  for (int rank = 0; rank < MOST_RANKS; rank++) counts[rank] = count, offsets[rank] = rank * count;
  switch (collective) {
    case HPCR_BCAST:
      return CALL(Bcast, given.out, count, given.type, given.root);
    case HPCR_REDUCE:
      return CALL(Reduce, given.in, given.out, count, given.type, given.op, given.root);
    case HPCR_ALLREDUCE:
      return CALL(Allreduce, given.in, given.out, count, given.type, given.op);
    case HPCR_GATHER:
      return CALL(Gather, given.in, count, given.type, given.out, count, given.type, given.root);
    case HPCR_SCATTER:
      return CALL(Scatter, given.in, count, given.type, given.out, count, given.type, given.root);
    case HPCR_ALLGATHER:
      return CALL(Allgather, given.in, count, given.type, given.out, count, given.type);
    case HPCR_ALLGATHERV:
      return CALL(Allgatherv, given.in, count, given.type, given.out, counts, offsets, given.type);
    case HPCR_ALLTOALL:
      return CALL(Alltoall, given.in, count, given.type, given.out, count, given.type);
    case HPCR_REDUCE_SCATTER_BLOCK:
      return CALL(Reduce_scatter_block, given.in, given.out, count, given.type, given.op);
    default:
      return (on_host ? HOST(Barrier) : MPI_Barrier)(given.comm);
  }
}

static int value_of(int rank, int index) { return 1000 * rank + index % 997; }

static void check_output(hpcr_collective collective, call_arguments given, int rank, int size) {
  const bool is_to_root = collective == HPCR_REDUCE || collective == HPCR_GATHER;
  if (collective == HPCR_BARRIER || (is_to_root && rank != given.root)) return;
  const bool is_from_root = collective == HPCR_BCAST || collective == HPCR_SCATTER;
  const int blocks = is_from_root || hpcr_reduces(collective) ? 1 : size;
  const int first =
      collective == HPCR_SCATTER || hpcr_sends_to_each(collective) ? rank * given.count : 0;
  const int *out = given.out;
  for (int block = 0; block < blocks; block++) {
    for (int i = 0; i < given.count; i++) {
      const int expected = hpcr_reduces(collective)
                               ? size * value_of(0, first + i) + value_of(size * (size - 1) / 2, 0)
                               : value_of(is_from_root ? given.root : block, first + i);
      CHECK(*out++ == expected, "%s, rank %d, block %d, element %d of %d",
            hpcr_collective_name(collective), rank, block, i, given.count);
    }
  }
}

hpcr_path check_collective_in(hpcr_collective collective, MPI_Comm comm, int count, int root,
                              int *in, int *out) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  for (int i = 0; i < size * count; i++) {
    in[i] = value_of(rank, i);
    out[i] = collective == HPCR_BCAST && rank == root ? in[i] : -1;
  }
  const hpcr_counters before = hpcr_own_counters();
  const call_arguments given = {in, out, count, MPI_INT, MPI_SUM, root, comm};
  CHECK(call_collective(collective, false, given) == MPI_SUCCESS, "%s",
        hpcr_collective_name(collective));
  check_output(collective, given, rank, size);
  const hpcr_counters after = hpcr_own_counters();
  hpcr_path taken = 0;
  while (taken < HPCR_PATH_COUNT &&
         after.calls[collective][taken].calls == before.calls[collective][taken].calls)
    taken++;
  return taken;
}

hpcr_path check_collective(hpcr_collective collective, MPI_Comm comm, int count, int root) {
  const size_t length = (size_t)world_size * (size_t)count;
  int *memory = allocate(2 * length * sizeof *memory);
  const hpcr_path taken =
      check_collective_in(collective, comm, count, root, memory, memory + length);
  free(memory);
  return taken;
}
