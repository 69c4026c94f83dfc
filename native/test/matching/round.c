#include "test/matching/round.h"

#include "test/matching/moves.h"

enum { ATTACHED_BYTES = 8 << 20 };

static void maybe_something_odd(void) {
  if (one_in(&plan.dice.own, (size_t)plan.shape.oddity)) do_something_odd();
}

static void send_batches(int step) {
  count_on_next_messages();
  for (int index = 0; index < batch_size(); index++)
    for (int peer = 0; peer < world_size; peer++)
      start_send(planned_message(world_rank, peer, step, index), peer);
}

static void post_for(int step, bool may_block) {
  if (step < 0 || step >= STEPS) return;
  const int count = batch_size() * world_size;
  int *order = allocate((size_t)count * sizeof *order);
  roll_order(&plan.dice.own, order, count);
  for (int i = 0; i < count; i++) {
    const int which = plan.shape.is_in_order ? i : order[i];
    const envelope wanted =
        blur(planned_message(which % world_size, world_rank, step, which / world_size).envelope);
    if (may_block && one_in(&plan.dice.own, 3) && would_be_sure(wanted))
      receive_now(wanted);
    else
      post_receive(wanted);
    maybe_something_odd();
  }
  free(order);
}

/* A rank blocks only after it has started all the step's sends, and only for what is sure. */
static void play_step(int step) {
  const int lead = plan.shape.lead;
  if (lead >= 0) post_for(step + lead, false);
  interlude();
  send_batches(step);
  if (lead < 0) interlude();
  close_step(step);
  if (lead < 0) post_for(step, true);
  for (int i = 0; i < 4 + plan.shape.depth / 8; i++) {
    complete_some(true);
    maybe_something_odd();
  }
}

static bool is_receive(const operation *candidate) { return candidate->query; }
static bool is_send(const operation *candidate) { return !candidate->query; }
static bool is_sure_receive(const operation *candidate) {
  return candidate->query && is_sure(candidate->query);
}

/* Wildcards and cancels leave both receives and messages over. */
static void sweep_up(void) {
  SUCCEED(MPI_Barrier(plan.lanes[0]));
  complete_all(is_sure_receive);
  for (operation *each = operations; each < operations + operation_count; each++)
    if (is_active_receive(each) && !each->query->cancelled_at) cancel_receive(each);
  complete_all(is_receive);
  for (envelope left; pick_unclaimed(&left);) receive_now(blur(left));
  complete_all(is_send);
}

static void check_nothing_is_left(void) {
  for (int lane = 0; lane < LANES; lane++) {
    int flag = 0;
    SUCCEED(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, plan.lanes[lane], &flag, MPI_STATUS_IGNORE));
    REQUIRE(!flag, "a message came twice");
  }
}

void play_round(shape form, uint64_t seed) {
  static char attached[ATTACHED_BYTES];
  plan = (round_plan){form,
                      seed,
                      {MPI_COMM_WORLD},
                      {dice_for(seed, 1 << 30), dice_for(~seed, (uint64_t)world_rank)}};
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  SUCCEED(MPI_Comm_dup(MPI_COMM_WORLD, &plan.lanes[1]));
  SUCCEED(MPI_Buffer_attach(attached, sizeof attached));
  open_history();
  open_operations();

  for (int step = 0; step < form.lead; step++) post_for(step, false);
  for (int step = 0; step < STEPS; step++) play_step(step);
  sweep_up();
  judge_history();
  check_nothing_is_left();

  /* Now the freed sends have been received, too. */
  SUCCEED(MPI_Barrier(plan.lanes[0]));
  void *detached = NULL;
  int bytes = 0;
  SUCCEED(MPI_Buffer_detach(&detached, &bytes));
  close_operations();
  close_history();
  SUCCEED(MPI_Barrier(plan.lanes[0]));
  SUCCEED(MPI_Comm_free(&plan.lanes[1]));
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
}
