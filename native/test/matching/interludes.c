/* Calls in which a rank waits for the others while its receives are open. */
#include "test/matching/moves.h"

static void nothing(MPI_Comm comm) { (void)comm; }
static void barrier(MPI_Comm comm) { SUCCEED(MPI_Barrier(comm)); }
static void small_sum(MPI_Comm comm) { check_sum(comm, 3, plan.seed); }
static void large_sum(MPI_Comm comm) { check_sum(comm, 9000, plan.seed); }

static void scan(MPI_Comm comm) {
  const int one = 1;
  int sum = 0;
  SUCCEED(MPI_Scan(&one, &sum, 1, MPI_INT, MPI_SUM, comm));
  REQUIRE(sum == world_rank + 1, "the scan gave %d", sum);
}

static void nonblocking_barrier(MPI_Comm comm) {
  MPI_Request request;
  SUCCEED(MPI_Ibarrier(comm, &request));
  SUCCEED(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void split(MPI_Comm comm) {
  MPI_Comm half;
  SUCCEED(MPI_Comm_split(comm, world_rank % 2, 0, &half));
  SUCCEED(MPI_Comm_free(&half));
}

void interlude(void) {
  void (*const kinds[])(MPI_Comm) = {
      nothing, barrier, barrier, small_sum, large_sum, scan, nonblocking_barrier, split};
  const MPI_Comm comm = PICK(&plan.dice.all, plan.lanes);
  PICK(&plan.dice.all, kinds)(comm);
}
