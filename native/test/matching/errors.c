/* Each misuse is made twice, through the library and straight in the host, while receives and
 * messages wait. The class, and which handler hears of it how often, must be the same. */
#include "match/lanes.h"
#include "test/matching/backlog.h"
#include "test/matching/scenarios.h"

static bool is_bare;
#define CALL(name, ...) (is_bare ? HOST(name) : MPI_##name)(__VA_ARGS__)

static MPI_Comm comm;
static int peer;
static int words[8];

typedef struct {
  int class;
  int heard_on_comm;
  int heard_elsewhere;
} reaction;

static reaction seen;

static void hear(MPI_Comm *where, int *code, ...) {
  MPI_Error_class(*code, &seen.class);
  *(*where == comm ? &seen.heard_on_comm : &seen.heard_elsewhere) += 1;
}

typedef struct {
  void *buffer;
  int count;
  MPI_Datatype type;
  int source;
  int tag;
  MPI_Comm comm;
} arguments;

enum { ENVELOPE_FAULTS = 4, FAULTS = 8, PROBES = 4, RECEIVERS = 11 };
static MPI_Datatype uncommitted;

static arguments with_fault(int fault) {
  arguments call = {words, 1, MPI_INT, peer, OTHER_TAG, comm};
  if (fault == 0) call.source = world_size;
  if (fault == 1) call.source = -77;
  if (fault == 2) call.tag = -77;
  if (fault == 3) call.comm = MPI_COMM_NULL;
  if (fault == 4) call.count = -1;
  if (fault == 5) call.type = MPI_DATATYPE_NULL;
  if (fault == 6) call.type = uncommitted;
  if (fault == 7) call.buffer = NULL;
  return call;
}

static int invalid_argument(int which) {
  const arguments a = with_fault(which % FAULTS);
  const int function = which / FAULTS;
  MPI_Request request;
  MPI_Message matched;
  MPI_Status status;
  int flag = 0;
  /* Open MPI's probes die of a null communicator, whatever the handlers. */
  if (function < PROBES && which % FAULTS >= ENVELOPE_FAULTS - HPCR_IS_OPEN_MPI)
    return MPI_ERR_OTHER;
#define ENVELOPE a.source, a.tag, a.comm
#define DATA a.buffer, a.count, a.type
  switch (function) {
    case 0:
      return CALL(Iprobe, ENVELOPE, &flag, &status);
    case 1:
      return CALL(Probe, ENVELOPE, &status);
    case 2:
      return CALL(Improbe, ENVELOPE, &flag, &matched, &status);
    case 3:
      return CALL(Mprobe, ENVELOPE, &matched, &status);
    case 4:
      return CALL(Irecv, DATA, ENVELOPE, &request);
    case 5:
      return CALL(Recv, DATA, ENVELOPE, &status);
    case 6:
      return CALL(Recv_init, DATA, ENVELOPE, &request);
    case 7:
      return CALL(Sendrecv, words + 1, 1, MPI_INT, peer, OTHER_TAG + 1, DATA, ENVELOPE, &status);
    case 8:
      return CALL(Sendrecv, DATA, a.source, a.tag, words + 1, 1, MPI_INT, peer, OTHER_TAG, a.comm,
                  &status);
    case 9:
      if (HPCR_IS_OPEN_MPI && !a.buffer) return MPI_ERR_OTHER; /* it would crash */
      return CALL(Sendrecv_replace, DATA, peer, OTHER_TAG + 1, ENVELOPE, &status);
    default:
      return CALL(Ssend, DATA, ENVELOPE);
  }
}

enum { HANDLE_FAULTS = 12 };

static int invalid_handle(int which) {
  MPI_Request null = MPI_REQUEST_NULL;
  MPI_Request open;
  MPI_Status status;
  int number = 0;
  int error = 0;
  CALL(Irecv, words, 1, MPI_INT, peer, OTHER_TAG + 2, comm, &open);
  switch (which) {
    case 0:
      error = CALL(Cancel, &null);
      break;
    case 1:
      error = CALL(Request_free, &null);
      break;
    case 2:
      error = CALL(Start, &null);
      break;
    case 3:
      error = CALL(Start, &open);
      break;
    case 4:
      error = CALL(Wait, NULL, &status);
      break;
    case 5:
      error = CALL(Testany, 1, &open, &number, NULL, &status);
      break;
    case 6:
      error = CALL(Waitall, -1, &open, &status);
      break;
    case 7:
      error = CALL(Waitall, 1, NULL, &status);
      break;
    case 8:
      error = CALL(Waitany, 1, &open, NULL, &status);
      break;
    case 9:
      error = CALL(Testsome, 1, &open, NULL, &number, &status);
      break;
    case 10:
      error = CALL(Testall, 1, &open, NULL, &status);
      break;
    default:
      error = CALL(Testany, 1, NULL, &number, &number, &status);
  }
  CALL(Cancel, &open);
  CALL(Wait, &open, &status);
  MPI_Test_cancelled(&status, &number);
  CHECK(number, "the receive did not survive fault %d", which);
  return error;
}

enum { TRUNCATIONS = 2 * 8 };

/* Even ones post the receive first, where the function allows it. */
static int truncation(int which) {
  const int form = which / 2;
  const int tag = OTHER_TAG + 3;
  MPI_Request request;
  MPI_Message matched;
  MPI_Status status;
  int number = 0;
  for (int turn = 0; turn < 2; turn++) {
    if (turn != which % 2) {
      HOST(Send)(words + 4, 4, MPI_INT, peer, tag, comm);
      if (turn == 0) CALL(Probe, peer, tag, comm, &status);
    } else if (form < 4) {
      CALL(Irecv, words, 2, MPI_INT, peer, tag, comm, &request);
    } else if (form == 4) {
      CALL(Recv_init, words, 2, MPI_INT, peer, tag, comm, &request);
      CALL(Start, &request);
    }
    HOST(Barrier)(MPI_COMM_WORLD);
  }
  int error = MPI_SUCCESS;
  switch (form) {
    case 0:
      return CALL(Wait, &request, &status);
    case 1:
      return CALL(Waitall, 1, &request, &status);
    case 2:
      return CALL(Waitany, 1, &request, &number, &status);
    case 3:
      while (!number) error = CALL(Test, &request, &number, &status);
      return error;
    case 4:
      error = CALL(Wait, &request, &status);
      if (request != MPI_REQUEST_NULL) CALL(Request_free, &request);
      return error;
    case 5:
      return CALL(Recv, words, 2, MPI_INT, peer, tag, comm, &status);
    case 6:
      return CALL(Sendrecv, NULL, 0, MPI_INT, MPI_PROC_NULL, 0, words, 2, MPI_INT, peer, tag, comm,
                  &status);
    default:
      CALL(Mprobe, peer, tag, comm, &matched, &status);
      return CALL(Mrecv, words, 2, MPI_INT, &matched, &status);
  }
}

/* On a communicator of its own, as the host cannot see what the library keeps. */
static void react(int (*misuse)(int), int count, reaction *reactions) {
  comm = duplicate_world();
  backlog posted = post_backlog(comm, peer, is_bare ? 0 : DEEP);
  MPI_Send(&world_rank, 1, MPI_INT, peer, OTHER_TAG, comm);
  CALL(Probe, peer, OTHER_TAG, comm, MPI_STATUS_IGNORE);
  check_held(posted.count);
  for (int which = 0; which < count; which++) {
    seen = (reaction){0};
    const int error = misuse(which);
    /* After a handler of the program's, MPICH 5 returns no error. */
    if (MPI_VERSION < 5 || !seen.class) MPI_Error_class(error, &seen.class);
    reactions[which] = seen;
  }
  MPI_Barrier(MPI_COMM_WORLD);
  send_backlog(comm, peer, posted.count);
  finish_backlog(&posted);

  MPI_Status status;
  int flag = 0;
  MPI_Recv(words, 1, MPI_INT, peer, MPI_ANY_TAG, comm, &status);
  CHECK(words[0] == peer && status.MPI_TAG == OTHER_TAG, "a refused call took a message");
  MPI_Iprobe(peer, MPI_ANY_TAG, comm, &flag, &status);
  CHECK(!flag, "a refused call sent a message");
  MPI_Comm_free(&comm);
}

static int count_differences(const char *name, int (*misuse)(int), int count) {
  reaction hosts[count];
  reaction ours[count];
  int differences = 0;
  is_bare = true;
  react(misuse, count, hosts);
  is_bare = false;
  react(misuse, count, ours);
  for (int i = 0; i < count; i++) {
    CHECK(hosts[i].class != MPI_SUCCESS, "the host accepts %s %d", name, i);
    if (ours[i].class == hosts[i].class && ours[i].heard_on_comm == hosts[i].heard_on_comm &&
        ours[i].heard_elsewhere == hosts[i].heard_elsewhere)
      continue;
    differences++;
    fprintf(stderr, "%s %d: class %d, handlers %d+%d; the host's: class %d, handlers %d+%d\n", name,
            i, ours[i].class, ours[i].heard_on_comm, ours[i].heard_elsewhere, hosts[i].class,
            hosts[i].heard_on_comm, hosts[i].heard_elsewhere);
  }
  return differences;
}

void errors(void) {
  MPI_Errhandler handler;
  peer = 1 - world_rank;
  MPI_Comm_create_errhandler(hear, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Type_contiguous(1, MPI_INT, &uncommitted);
  int differences = count_differences("argument", invalid_argument, RECEIVERS * FAULTS);
  differences += count_differences("handle", invalid_handle, HANDLE_FAULTS);
  differences += count_differences("truncation", truncation, TRUNCATIONS);
  CHECK(differences == 0, "%d", differences);
  MPI_Type_free(&uncommitted);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
}
