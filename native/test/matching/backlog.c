#include "test/matching/backlog.h"

#include <string.h>

backlog post_backlog(MPI_Comm comm, int source, int count) {
  const backlog posted = {count, allocate((size_t)count * sizeof(int)),
                          allocate((size_t)count * sizeof(MPI_Request))};
  for (int tag = 0; tag < count; tag++) {
    posted.values[tag] = -1;
    MPI_Irecv(&posted.values[tag], 1, MPI_INT, source, tag, comm, &posted.requests[tag]);
  }
  return posted;
}

void send_backlog(MPI_Comm comm, int receiver, int count) {
  for (int tag = count - 1; tag >= 0; tag--) MPI_Send(&tag, 1, MPI_INT, receiver, tag, comm);
}

void finish_backlog(backlog *posted) {
  CHECK(MPI_Waitall(posted->count, posted->requests, MPI_STATUSES_IGNORE) == MPI_SUCCESS, "rank %d",
        world_rank);
  for (int tag = 0; tag < posted->count; tag++)
    CHECK(posted->values[tag] == tag && posted->requests[tag] == MPI_REQUEST_NULL, "tag %d got %d",
          tag, posted->values[tag]);
  free(posted->values);
  free(posted->requests);
}

MPI_Comm duplicate_world(void) {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  return comm;
}

bool is_mode(const char *name) {
  const char *mode = getenv("HPCR_MATCH_MODE");
  return strcmp(mode ? mode : "auto", name) == 0;
}

void check_held(int receives) {
  if (!is_mode("always")) return;
  const uint64_t held = hpcr_own_matching().posted.waiting;
  CHECK(held == (uint64_t)receives, "%d receives are held, not %d", (int)held, receives);
}

void check_kept(int messages) {
  if (!is_mode("always")) return;
  const uint64_t kept = hpcr_own_matching().unexpected.waiting;
  CHECK(kept == (uint64_t)messages, "%d messages are kept, not %d", (int)kept, messages);
}
