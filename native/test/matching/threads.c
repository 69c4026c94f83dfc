/* Under MPI_THREAD_MULTIPLE the layer steps aside. */
#include <pthread.h>

#include "test/matching/backlog.h"
#include "test/matching/scenarios.h"

static void *exchange_backlogs(void *comm) {
  backlog posted = post_backlog(*(MPI_Comm *)comm, 1 - world_rank, DEEP);
  send_backlog(*(MPI_Comm *)comm, 1 - world_rank, DEEP);
  finish_backlog(&posted);
  return NULL;
}

void threads(void) {
  MPI_Comm comm = duplicate_world();
  pthread_t other;
  CHECK(pthread_create(&other, NULL, exchange_backlogs, &comm) == 0, "no thread");
  exchange_backlogs(&comm);
  pthread_join(other, NULL);
  MPI_Comm_free(&comm);
  if (is_mode("off")) return;
  const hpcr_match_ledger ledger = hpcr_own_matching();
  CHECK(ledger.mode == HPCR_MATCH_THREADS && !ledger.posted.entered && !ledger.unexpected.entered,
        "mode %d", ledger.mode);
}
