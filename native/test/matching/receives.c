#include "test/matching/moves.h"

#define FROM(wanted) (wanted).source, (wanted).tag, plan.lanes[(wanted).lane]
#define INTO(buffer) (buffer).words, (buffer).count, (buffer).type

envelope blur(envelope exact) {
  if (one_in(&plan.dice.own, (size_t)plan.shape.wildness)) exact.source = MPI_ANY_SOURCE;
  if (one_in(&plan.dice.own, 4 * (size_t)plan.shape.wildness)) exact.tag = MPI_ANY_TAG;
  return exact;
}

/* The hosts do not survive every truncation of a large message, and Open MPI reports none of a
 * message to oneself. After one, MPICH 5 leaves wrong handles in an array. */
static int roll_capacity(envelope wanted) {
  const int enough = most_words(wanted.tag);
  if (MPI_VERSION >= 5) return enough;
  const bool is_from_another = wanted.source != MPI_ANY_SOURCE && wanted.source != world_rank;
  return is_from_another && enough < MOST_WORDS && one_in(&plan.dice.own, 12) ? enough / 2 : enough;
}

static operation *start_receive(envelope wanted, int capacity, bool is_persistent) {
  operation *posted = new_operation(blank_payload(capacity), ask(wanted, capacity));
  posted->is_persistent = is_persistent;
  if (is_persistent) {
    SUCCEED(EITHER(Recv_init, INTO(posted->buffer), FROM(wanted), &posted->request));
    drop_type(&posted->buffer);
    SUCCEED(MPI_Start(&posted->request));
  } else {
    SUCCEED(EITHER(Irecv, INTO(posted->buffer), FROM(wanted), &posted->request));
    drop_type(&posted->buffer);
  }
  return posted;
}

/* Open MPI's Test forms drop the error of a persistent request, so those are never too short. */
operation *post_receive(envelope wanted) {
  const bool is_persistent = one_in(&plan.dice.own, 8);
  return start_receive(wanted, is_persistent ? most_words(wanted.tag) : roll_capacity(wanted),
                       is_persistent);
}

void cancel_receive(operation *posted) {
  posted->query->cancelled_at = tick();
  SUCCEED(MPI_Cancel(&posted->request));
}

static bool is_cancellable(const operation *candidate) {
  return is_active_receive(candidate) && !candidate->is_promised && !candidate->query->cancelled_at;
}

static bool is_restartable(const operation *candidate) {
  return candidate->query && candidate->is_persistent && !candidate->is_active &&
         !candidate->is_promised && candidate->request != MPI_REQUEST_NULL;
}

/* MPI_Startall may start them in any order, so no two overlap. */
static void restart_some(void) {
  MPI_Request requests[2];
  operation *chosen[2];
  int count = 0;
  while (count < 2 && (chosen[count] = pick_operation(is_restartable))) {
    operation *again = chosen[count];
    if (count && overlap(again->query->wanted, chosen[0]->query->wanted)) break;
    blank_out(&again->buffer);
    again->query = ask(again->query->wanted, again->buffer.count);
    again->is_active = true;
    requests[count++] = again->request;
  }
  SUCCEED(MPI_Startall(count, requests));
  for (int i = 0; i < count; i++) chosen[i]->request = requests[i];
}

/* Its envelope has no wildcard, so the oracle can tell what it gets without a status. */
static void abandon_receive(envelope exact) {
  if (most_words(exact.tag) == MOST_WORDS || !would_be_sure(exact)) return;
  operation *freed = start_receive(exact, most_words(exact.tag), one_in(&plan.dice.own, 4));
  SUCCEED(MPI_Request_free(&freed->request));
  REQUIRE(freed->request == MPI_REQUEST_NULL, "a freed handle is left");
  freed->is_active = false;
  answer(freed->query, ABANDONED, exact.source, exact.tag);
}

static void record_probe(envelope wanted, const MPI_Status *status) {
  query *asked = ask(wanted, MOST_WORDS);
  answer(asked, PROBED, status->MPI_SOURCE, status->MPI_TAG);
  MPI_Get_count(status, MPI_INT, &asked->words);
}

static void receive_matched(envelope wanted, MPI_Message *matched, const MPI_Status *probed) {
  MPI_Status status;
  int words = 0;
  record_probe(wanted, probed);
  MPI_Get_count(probed, MPI_INT, &words);
  const envelope met = {wanted.lane, probed->MPI_SOURCE, probed->MPI_TAG};
  operation *receive = new_operation(blank_payload(words), ask(met, words));
  receive->is_promised = true;
  if (one_in(&plan.dice.own, 2)) {
    SUCCEED(EITHER(Imrecv, INTO(receive->buffer), matched, &receive->request));
    SUCCEED(MPI_Wait(&receive->request, &status));
  } else {
    SUCCEED(EITHER(Mrecv, INTO(receive->buffer), matched, &status));
  }
  REQUIRE(*matched == MPI_MESSAGE_NULL, "a message's handle is left");
  finish(receive, receive->request, &status, MPI_SUCCESS);
}

static void try_probe(envelope wanted, bool takes) {
  MPI_Status status;
  MPI_Message matched;
  int flag = 0;
  SUCCEED(takes ? MPI_Improbe(FROM(wanted), &flag, &matched, &status)
                : MPI_Iprobe(FROM(wanted), &flag, &status));
  if (flag && takes) receive_matched(wanted, &matched, &status);
  if (flag && !takes) record_probe(wanted, &status);
}

void do_something_odd(void) {
  envelope exact;
  operation *posted = NULL;
  const int choice = roll(&plan.dice.own, 7);
  if (choice == 0 && (posted = pick_operation(is_cancellable))) cancel_receive(posted);
  if (choice == 1) restart_some();
  if (choice == 2) complete_some(false);
  if (choice < 3 || !pick_unclaimed(&exact)) return;
  if (choice == 3)
    abandon_receive(exact);
  else
    try_probe(blur(exact), choice == 4);
}

void receive_now(envelope wanted) {
  MPI_Status status;
  MPI_Message matched;
  const int form = roll(&plan.dice.own, 6);
  if (form == 0) {
    SUCCEED(MPI_Mprobe(FROM(wanted), &matched, &status));
    receive_matched(wanted, &matched, &status);
    return;
  }
  if (form == 1) {
    SUCCEED(MPI_Probe(FROM(wanted), &status));
    record_probe(wanted, &status);
  }
  payload into = blank_payload(roll_capacity(wanted));
  query *asked = ask(wanted, into.count);
  record(asked, &into, &status, EITHER(Recv, INTO(into), FROM(wanted), &status));
  free_payload(&into);
}
