#include "test/matching/operations.h"

operation *operations;
int operation_count;
static int room;

void open_operations(void) {
  room = 6 * STEPS * batch_size() * world_size + 256;
  operations = allocate((size_t)room * sizeof *operations);
  operation_count = 0;
}

/* Nothing but its buffer tells when a freed receive is complete. */
static void await_abandoned(const operation *freed) {
  int flag = 0;
  while (!holds(&freed->buffer, freed->query->id, freed->query->words))
    SUCCEED(
        MPI_Iprobe(world_rank, 0, plan.lanes[freed->query->wanted.lane], &flag, MPI_STATUS_IGNORE));
  REQUIRE(is_blank_after(&freed->buffer, freed->query->words), "a freed receive wrote too much");
}

void close_operations(void) {
  for (operation *each = operations; each < operations + operation_count; each++) {
    REQUIRE(!each->is_active, "an operation is still active");
    if (each->query && each->query->outcome == ABANDONED) await_abandoned(each);
    if (each->request != MPI_REQUEST_NULL) SUCCEED(MPI_Request_free(&each->request));
    free_payload(&each->buffer);
  }
  free(operations);
}

operation *new_operation(payload buffer, query *asked) {
  REQUIRE(operation_count < room, "too many operations");
  operations[operation_count] = (operation){MPI_REQUEST_NULL, buffer, asked, .is_active = true};
  return &operations[operation_count++];
}

operation *pick_operation(bool (*is_wanted)(const operation *)) {
  const int start = roll(&plan.dice.own, (size_t)operation_count);
  for (int i = 0; i < operation_count; i++) {
    operation *candidate = &operations[(start + i) % operation_count];
    if (is_wanted(candidate)) return candidate;
  }
  return NULL;
}

bool is_active_receive(const operation *candidate) {
  return candidate->is_active && candidate->query;
}

void record(query *asked, const payload *buffer, const MPI_Status *status, int error) {
  int class = 0;
  int is_cancelled = 0;
  MPI_Error_class(error, &class);
  MPI_Test_cancelled(status, &is_cancelled);
  REQUIRE(class == MPI_SUCCESS || class == MPI_ERR_TRUNCATE, "error class %d", class);
  const outcome how = is_cancelled ? CANCELLED : class == MPI_SUCCESS ? RECEIVED : TRUNCATED;
  answer(asked, how, status->MPI_SOURCE, status->MPI_TAG);
  if (how == RECEIVED) {
    MPI_Get_count(status, MPI_INT, &asked->words);
    asked->id = buffer->words[0];
    REQUIRE(asked->words >= 0 && asked->words <= buffer->count &&
                holds(buffer, asked->id, asked->words),
            "message %d of %d words is damaged", asked->id, asked->words);
  }
  REQUIRE(is_blank_after(buffer, how == TRUNCATED ? buffer->count : asked->words),
          "a receive wrote outside its message");
}

void finish(operation *done, MPI_Request handle, const MPI_Status *status, int error) {
  REQUIRE(done->is_active, "a request completed twice");
  REQUIRE(handle == (done->is_persistent ? done->request : MPI_REQUEST_NULL),
          "the wrong handle is left; persistent: %d", done->is_persistent);
  done->request = handle;
  done->is_active = false;
  if (done->query)
    record(done->query, &done->buffer, status, error);
  else
    SUCCEED(error);
}
