/* Where the layer's own steps would trip over a host's limits. For two ranks. */
#include "test/matching/backlog.h"
#include "test/matching/scenarios.h"

static backlog posted;

static void replace_at_bottom(MPI_Comm comm) {
  static int word;
  MPI_Aint address;
  MPI_Datatype absolute;
  const int peer = 1 - world_rank;
  word = world_rank;
  MPI_Get_address(&word, &address);
  MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &absolute);
  MPI_Type_commit(&absolute);
  MPI_Sendrecv_replace(MPI_BOTTOM, 1, absolute, peer, OTHER_TAG, peer, OTHER_TAG, comm,
                       MPI_STATUS_IGNORE);
  CHECK(word == peer, "got %d", word);
  MPI_Type_free(&absolute);
}

static void wait_for_persistent_collective(MPI_Comm comm) {
#if MPI_VERSION >= 4
  MPI_Request request;
  int flag = 0;
  MPI_Barrier_init(comm, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Test(posted.requests, &flag, MPI_STATUS_IGNORE);
  check_held(DEEP);
  MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
  MPI_Request_free(&request);
#else
  (void)comm;
#endif
}

static int test_in_callback(MPI_Win window, int key, void *value, void *extra) {
  (void)window, (void)key, (void)value, (void)extra;
  int flag = 0;
  MPI_Test(posted.requests, &flag, MPI_STATUS_IGNORE);
  check_held(0);
  return MPI_SUCCESS;
}

static void callback_of_blocking_call(MPI_Comm comm) {
  MPI_Win window;
  int *exposed = NULL;
  int key = 0;
  MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, comm, &exposed, &window);
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, test_in_callback, &key, NULL);
  MPI_Win_set_attr(window, key, NULL);
  MPI_Win_free(&window);
  MPI_Win_free_keyval(&key);
}

static void large_receive_stays_in_host(MPI_Comm comm) {
  static int large[1 << 12];
  MPI_Request requests[2];
  int words[2] = {0};
  MPI_Irecv(large, HPCR_LENGTH(large), MPI_INT, 1 - world_rank, OTHER_TAG, comm, &requests[0]);
  MPI_Irecv(words, 1, MPI_INT, 1 - world_rank, OTHER_TAG, comm, &requests[1]);
  MPI_Scan(MPI_IN_PLACE, &words[1], 1, MPI_INT, MPI_SUM, comm);
  MPI_Test(posted.requests, &words[1], MPI_STATUS_IGNORE);
  check_held(1);
  HOST(Barrier)(MPI_COMM_WORLD);
  for (int i = 1; i <= 2; i++) MPI_Send(&i, 1, MPI_INT, 1 - world_rank, OTHER_TAG, comm);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK(large[0] == 1 && words[0] == 2, "got %d and %d", large[0], words[0]);
}

static void many_cancels_go_to_host(MPI_Comm comm) {
  MPI_Request requests[DEEP];
  for (int i = 0; i < DEEP; i++) MPI_Irecv(NULL, 0, MPI_INT, 0, OTHER_TAG, comm, &requests[i]);
  for (int i = DEEP - 1; i >= 0; i--) {
    MPI_Status status;
    int is_cancelled = 0;
    MPI_Cancel(&requests[i]);
    MPI_Wait(&requests[i], &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    CHECK(is_cancelled, "receive %d", i);
  }
  check_held(0);
}

void hazards(void) {
  void (*const cases[])(MPI_Comm) = {replace_at_bottom, callback_of_blocking_call,
                                     large_receive_stays_in_host, many_cancels_go_to_host,
                                     wait_for_persistent_collective};
  for (size_t i = 0; i < HPCR_LENGTH(cases); i++) {
    MPI_Comm comm = duplicate_world();
    posted = post_backlog(comm, 1 - world_rank, DEEP);
    cases[i](comm);
    MPI_Barrier(comm);
    send_backlog(comm, 1 - world_rank, DEEP);
    finish_backlog(&posted);
    MPI_Comm_free(&comm);
  }
}
