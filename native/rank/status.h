/* A process's end as a shell status. */
#ifndef HPCR_RANK_STATUS_H
#define HPCR_RANK_STATUS_H

#include <sys/wait.h>

#include "stats/board.h"

static inline int hpcr_shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

/* Ending without MPI_Finalize is a failure: MPICH's launcher would wait for ever on a 0. */
static inline int hpcr_entry_status(const hpcr_entry *entry) {
  const int status = hpcr_shell_status(entry->wait_status);
  const hpcr_phase phase = entry->phase;
  return status == 0 && (phase == HPCR_IN_INIT || phase == HPCR_IN_MPI) ? 1 : status;
}

#endif
