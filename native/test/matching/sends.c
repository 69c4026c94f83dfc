#include "test/matching/moves.h"

void start_send(message sent, int receiver) {
  operation *send = new_operation(payload_of(sent), NULL);
  payload *from = &send->buffer;
#define ARGUMENTS \
  from->words, from->count, from->type, receiver, sent.envelope.tag, plan.lanes[sent.envelope.lane]
  switch (roll(&plan.dice.own, 16)) {
    case 0:
      SUCCEED(EITHER(Bsend, ARGUMENTS));
      send->is_active = false;
      break;
    case 1:
      SUCCEED(EITHER(Ibsend, ARGUMENTS, &send->request));
      break;
    case 2:
    case 3:
      SUCCEED(EITHER(Issend, ARGUMENTS, &send->request));
      break;
    case 4:
      SUCCEED(one_in(&plan.dice.own, 2) ? EITHER(Send_init, ARGUMENTS, &send->request)
                                        : EITHER(Ssend_init, ARGUMENTS, &send->request));
      SUCCEED(MPI_Start(&send->request));
      send->is_persistent = true;
      break;
    case 5:
      SUCCEED(EITHER(Isend, ARGUMENTS, &send->request));
      SUCCEED(MPI_Request_free(&send->request));
      send->is_active = false;
      break;
    default:
      SUCCEED(EITHER(Isend, ARGUMENTS, &send->request));
  }
#undef ARGUMENTS
  drop_type(from);
}

#define TO_NEXT(from, tag) (from)->words, (from)->count, (from)->type, next_rank(), tag

static void send_ready(const payload *from, int tag) {
  MPI_Request request;
  const int form = roll(&plan.dice.own, 3);
  if (form == 0) {
    SUCCEED(EITHER(Rsend, TO_NEXT(from, tag), plan.lanes[0]));
    return;
  }
  SUCCEED(form == 1 ? EITHER(Irsend, TO_NEXT(from, tag), plan.lanes[0], &request)
                    : EITHER(Rsend_init, TO_NEXT(from, tag), plan.lanes[0], &request));
  if (form == 2) SUCCEED(MPI_Start(&request));
  SUCCEED(MPI_Wait(&request, MPI_STATUS_IGNORE));
  if (form == 2) SUCCEED(MPI_Request_free(&request));
}

static void send_and_receive(const payload *from, int tag, envelope wanted) {
  MPI_Status status;
  payload into = blank_payload(most_words(wanted.tag));
  query *asked = ask(wanted, into.count);
  SUCCEED(EITHER(Sendrecv, TO_NEXT(from, tag), into.words, into.count, into.type, wanted.source,
                 wanted.tag, plan.lanes[0], &status));
  record(asked, &into, &status, MPI_SUCCESS);
  free_payload(&into);
}

static void send_and_replace(payload *both, int tag, envelope wanted) {
  MPI_Status status;
  query *asked = ask(wanted, both->count);
  SUCCEED(EITHER(Sendrecv_replace, TO_NEXT(both, tag), wanted.source, wanted.tag, plan.lanes[0],
                 &status));
  int words = 0;
  MPI_Get_count(&status, MPI_INT, &words);
  for (int i = words * both->stride; i < both->count * both->stride; i++) both->words[i] = 0;
  record(asked, both, &status, MPI_SUCCESS);
}

static void send_blocking(payload *from, int tag) {
  envelope wanted;
  bool can_receive = false;
  for (int tries = 0; tries < 8 && !can_receive && pick_unclaimed(&wanted); tries++) {
    wanted = blur(wanted);
    can_receive = wanted.lane == 0 && would_be_sure(wanted);
  }
  const int form = roll(&plan.dice.own, 4);
  if (can_receive && form == 0 && most_words(wanted.tag) <= from->count)
    send_and_replace(from, tag, wanted);
  else if (can_receive && form <= 1)
    send_and_receive(from, tag, wanted);
  else if (form == 2)
    SUCCEED(EITHER(Send, TO_NEXT(from, tag), plan.lanes[0]));
  else
    SUCCEED(EITHER(Ssend, TO_NEXT(from, tag), plan.lanes[0]));
}

/* The promised receive takes the message, unless an older wildcard does. */
void close_step(int step) {
  const message coming = closing_message(previous_rank(), step);
  const message going = closing_message(world_rank, step);
  post_receive(coming.envelope)->is_promised = true;
  payload from = payload_of(going);
  const bool is_ready = one_in(&plan.dice.all, 3);
  if (is_ready) SUCCEED(MPI_Barrier(plan.lanes[1]));
  count_on_next_messages();
  if (is_ready)
    send_ready(&from, going.envelope.tag);
  else
    send_blocking(&from, going.envelope.tag);
  free_payload(&from);
}
