#include "test/differential/call.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "test/differential/host_faults.h"
#include "test/differential/layout.h"

#if MPI_VERSION >= 4
#define EITHER_FORM(name, ...) \
  (it->large_counts ? mpi->name##_c(__VA_ARGS__) : mpi->name(__VA_ARGS__))
#else
#define EITHER_FORM(name, ...) mpi->name(__VA_ARGS__)
#endif
#define BUFFER(side) (it->side.is_at_bottom ? MPI_BOTTOM : it->side.buffer)
#define TYPE(side) (it->side.is_at_bottom ? it->side.absolute_type : it->side.type)
#define TRIPLE(side) BUFFER(side), it->side.count, TYPE(side)
#define OPERANDS it->send.buffer, it->receive.buffer, it->receive.count, it->how.type, it->how.op

static int allgatherv(const functions *mpi, const call *it) {
#if MPI_VERSION >= 4
  if (it->large_counts) {
    MPI_Count counts[MOST_RANKS];
    MPI_Aint displacements[MOST_RANKS];
    for (int rank = 0; rank < MOST_RANKS; rank++) {
      counts[rank] = it->counts[rank];
      displacements[rank] = it->displacements[rank];
    }
    return mpi->Allgatherv_c(TRIPLE(send), BUFFER(receive), counts, displacements, TYPE(receive),
                             it->ranks->comm);
  }
#endif
  return mpi->Allgatherv(TRIPLE(send), BUFFER(receive), it->counts, it->displacements,
                         TYPE(receive), it->ranks->comm);
}

static int invoke(const functions *mpi, const call *it) {
  MPI_Comm comm = it->ranks->comm;
  switch (it->collective) {
    case HPCR_BCAST:
      return EITHER_FORM(Bcast, TRIPLE(receive), it->root, comm);
    case HPCR_REDUCE:
      return EITHER_FORM(Reduce, OPERANDS, it->root, comm);
    case HPCR_ALLREDUCE:
      return EITHER_FORM(Allreduce, OPERANDS, comm);
    case HPCR_GATHER:
      return EITHER_FORM(Gather, TRIPLE(send), TRIPLE(receive), it->root, comm);
    case HPCR_SCATTER:
      return EITHER_FORM(Scatter, TRIPLE(send), TRIPLE(receive), it->root, comm);
    case HPCR_ALLGATHER:
      return EITHER_FORM(Allgather, TRIPLE(send), TRIPLE(receive), comm);
    case HPCR_ALLGATHERV:
      return allgatherv(mpi, it);
    case HPCR_ALLTOALL:
      return EITHER_FORM(Alltoall, TRIPLE(send), TRIPLE(receive), comm);
    case HPCR_REDUCE_SCATTER_BLOCK:
      return EITHER_FORM(Reduce_scatter_block, OPERANDS, comm);
    default:
      return mpi->Barrier(comm);
  }
}

static void expect_success(int status) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(status, text, &length);
  fail("%s", text);
}

void call_ours(call *it) {
  failure_enter_step("in our call", &it->story);
  it->entered_ns = hpcr_now_ns();
  const int status = invoke(&ours, it);
  it->left_ns = hpcr_now_ns();
  expect_success(status);
  operand_after_ours(&it->send);
  operand_after_ours(&it->receive);
}

/* The hosts of the tests share a kernel, and so a clock. */
static void expect_none_left_early(const call *barrier) {
  uint64_t last = 0;
  host.Allreduce(&barrier->entered_ns, &last, 1, MPI_UINT64_T, MPI_MAX, barrier->ranks->comm);
  EXPECT(barrier->left_ns >= last, "left before the last rank had come");
}

/* In place, a reduce_scatter_block may leave anything in the blocks after the first. */
static void excuse_spent_input(const call *it) {
  const operand *buffer = &it->receive;
  const size_t block = (size_t)buffer->count * (size_t)extent_of(buffer->type);
  const size_t from = operand_offset(buffer) + block;
  memcpy(buffer->after_ours + from, buffer->memory + from, block * (size_t)(it->ranks->size - 1));
}

/* With derived types, Open MPI 4.1 misplaces the blocks of a gather and loses the end of some long
 * messages, and MPICH 4.0 fails on long messages of pairs. Both pack them correctly. */
static int invoke_host_on_bytes(const call *it) {
  call flat = *it;
  flat.send = operand_packed(&it->send);
  flat.receive = operand_packed(&it->receive);
  for (int rank = 0; it->collective == HPCR_ALLGATHERV && rank < it->ranks->size; rank++) {
    flat.counts[rank] *= size_of(it->receive.type);
    flat.displacements[rank] *= size_of(it->receive.type);
  }
  const int status = invoke(&host, &flat);
  free(flat.send.memory);
  operand_unpack(&flat.receive, &it->receive);
  return status;
}

void call_host_and_compare(call *it) {
  failure_enter_step("after our call", &it->story);
  if (it->collective == HPCR_BARRIER) expect_none_left_early(it);
  operand_expect_unchanged(&it->send, "send");
  operand_before_host(&it->send, "send");
  operand_before_host(&it->receive, "receive");

  failure_enter_step("in the host's call", &it->story);
  if (it->in_place && host_fails_in_place(it))
    it->send.buffer = it->receive.before + operand_offset(&it->receive);
  const bool moved_data = it->was_served && !is_reduction(it->collective);
  expect_success(moved_data ? invoke_host_on_bytes(it) : invoke(&host, it));

  failure_enter_step("against the host", &it->story);
  if (it->collective == HPCR_REDUCE_SCATTER_BLOCK && it->in_place) excuse_spent_input(it);
  operand_expect_as_host(&it->receive, "receive");
}

void call_free(call *it) {
  operand_free(&it->send);
  operand_free(&it->receive);
}
