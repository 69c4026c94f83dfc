/* Starting mpiexec or srun, which the keeper beside hpcrun does. */
#ifndef HPCR_RANK_LAUNCHER_H
#define HPCR_RANK_LAUNCHER_H

#include <signal.h>
#include <stdbool.h>

/* `words` are percent-encoded: any NAME=VALUE to set and NAME to unset, then its absolute path and
 * its arguments. Returns its pid, or -1. */
pid_t hpcr_start_launcher(char *words, bool gets_input, const sigset_t *mask);

#endif
