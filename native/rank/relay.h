/* Carries the output of this host's ranks to the keeper's own stdout and stderr. Open MPI's
 * launcher takes output as fast as it comes and keeps what it cannot write, by the gigabyte; here a
 * rank waits for a slow reader. One thread does it, so that the keeper still takes orders
 * meanwhile. */
#ifndef HPCR_RANK_RELAY_H
#define HPCR_RANK_RELAY_H

#include <sys/types.h>

/* Returns what `rank` writes to in place of `target`, or -1. Stdout is a terminal, as under Open
 * MPI, so that programs flush each line. */
int hpcr_relay_add(int target, pid_t rank);

/* Returns once all that has been written so far is delivered. */
void hpcr_relay_drain(void);

#endif
