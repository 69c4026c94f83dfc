/* What the random rounds leave out. For two ranks. */
#include "test/matching/backlog.h"
#include "test/matching/scenarios.h"

static void check_empty(const MPI_Status *status, int source) {
  int count = -1;
  MPI_Get_count(status, MPI_INT, &count);
  CHECK(status->MPI_SOURCE == source && status->MPI_TAG == MPI_ANY_TAG && count == 0,
        "source %d, tag %d, count %d", status->MPI_SOURCE, status->MPI_TAG, count);
}

static void null_process(MPI_Comm comm) {
  MPI_Status status;
  MPI_Request request;
  MPI_Message matched;
  int word = 0;
  MPI_Recv(&word, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &status);
  check_empty(&status, MPI_PROC_NULL);
  MPI_Mprobe(MPI_PROC_NULL, 0, comm, &matched, &status);
  check_empty(&status, MPI_PROC_NULL);
  CHECK(matched == MPI_MESSAGE_NO_PROC, "another handle");
  MPI_Recv_init(&word, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &request);
  MPI_Start(&request);
  MPI_Wait(&request, &status);
  MPI_Request_free(&request);
  MPI_Irecv(&word, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &request);
  MPI_Wait(&request, &status);
  MPI_Iprobe(MPI_PROC_NULL, 0, comm, &word, &status);
  CHECK(word, "nothing from MPI_PROC_NULL");
}

/* Matched messages are out of the queue, and may be received in any order, much later. */
static void matched_and_put_aside(MPI_Comm comm) {
  MPI_Message matched[2];
  int words[3];
  for (int i = 0; i < 3; i++) MPI_Send(&i, 1, MPI_INT, 1 - world_rank, OTHER_TAG, comm);
  for (int i = 0; i < 2; i++)
    MPI_Mprobe(MPI_ANY_SOURCE, OTHER_TAG, comm, &matched[i], MPI_STATUS_IGNORE);
  MPI_Recv(&words[2], 1, MPI_INT, MPI_ANY_SOURCE, OTHER_TAG, comm, MPI_STATUS_IGNORE);
  for (int i = 1; i >= 0; i--) MPI_Mrecv(&words[i], 1, MPI_INT, &matched[i], MPI_STATUS_IGNORE);
  for (int i = 0; i < 3; i++) CHECK(words[i] == i, "message %d holds %d", i, words[i]);
}

/* Only the functions that complete many requests may write this field, and only on failure. */
static void error_field_is_left_alone(MPI_Comm comm) {
  enum { MARK = 12345 };
  MPI_Status status = {.MPI_ERROR = MARK};
  int word = 0;
  MPI_Send(&word, 1, MPI_INT, 1 - world_rank, OTHER_TAG, comm);
  MPI_Probe(1 - world_rank, OTHER_TAG, comm, &status);
  /* MPICH 4's own probe does. */
  CHECK(status.MPI_ERROR == MARK || !is_mode("always"), "MPI_Probe wrote %d", status.MPI_ERROR);
  status.MPI_ERROR = MARK;
  MPI_Recv(&word, 1, MPI_INT, 1 - world_rank, OTHER_TAG, comm, &status);
  CHECK(status.MPI_ERROR == MARK, "MPI_Recv wrote %d", status.MPI_ERROR);
}

static void through_fortran_handle(MPI_Comm comm) {
  MPI_Request request;
  int word = -1;
  MPI_Irecv(&word, 1, MPI_INT, 1 - world_rank, OTHER_TAG, comm, &request);
  const MPI_Fint number = MPI_Request_c2f(request);
  MPI_Barrier(comm);
  MPI_Send(&world_rank, 1, MPI_INT, 1 - world_rank, OTHER_TAG, comm);
  request = MPI_Request_f2c(number);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(word == 1 - world_rank, "got %d", word);
}

/* Their receives take their turn between two others, whether the messages come first or last. The
 * oracle cannot judge them, as MPICH gives them no status. */
static void nonblocking_exchanges(MPI_Comm comm) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
  const int peer = 1 - world_rank;
  for (int early = 0; early <= 4; early += 4) {
    int words[4] = {-1, -1, -1, -1};
    int echoes[2] = {0};
    MPI_Request requests[4];
    for (int i = 0; i < early; i++) MPI_Send(&i, 1, MPI_INT, peer, OTHER_TAG, comm);
    MPI_Sendrecv(NULL, 0, MPI_INT, peer, OTHER_TAG + 1, NULL, 0, MPI_INT, peer, OTHER_TAG + 1, comm,
                 MPI_STATUS_IGNORE);
    MPI_Irecv(&words[0], 1, MPI_INT, peer, OTHER_TAG, comm, &requests[0]);
    MPI_Isendrecv(&world_rank, 1, MPI_INT, peer, OTHER_TAG + 2, &words[1], 1, MPI_INT, peer,
                  OTHER_TAG, comm, &requests[1]);
    MPI_Isendrecv_replace(&words[2], 1, MPI_INT, peer, OTHER_TAG + 2, peer, OTHER_TAG, comm,
                          &requests[2]);
    MPI_Irecv(&words[3], 1, MPI_INT, peer, OTHER_TAG, comm, &requests[3]);
    for (int i = 0; i < 2; i++)
      MPI_Recv(&echoes[i], 1, MPI_INT, peer, OTHER_TAG + 2, comm, MPI_STATUS_IGNORE);
    for (int i = early; i < 4; i++) MPI_Send(&i, 1, MPI_INT, peer, OTHER_TAG, comm);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 4; i++) CHECK(words[i] == i, "receive %d got %d", i, words[i]);
    CHECK(echoes[0] == peer && echoes[1] == -1, "they sent %d and %d", echoes[0], echoes[1]);
  }
#else
  (void)comm;
#endif
}

void corners(void) {
  void (*const cases[])(MPI_Comm) = {null_process, matched_and_put_aside, error_field_is_left_alone,
                                     through_fortran_handle, nonblocking_exchanges};
  for (size_t i = 0; i < HPCR_LENGTH(cases); i++) {
    MPI_Comm comm = duplicate_world();
    backlog posted = post_backlog(comm, 1 - world_rank, DEEP);
    check_held(DEEP);
    cases[i](comm);
    MPI_Barrier(comm);
    send_backlog(comm, 1 - world_rank, DEEP);
    finish_backlog(&posted);
    MPI_Comm_free(&comm);
  }
}
