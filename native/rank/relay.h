/* Carries the output of a host's ranks, in whole lines. Open MPI's launcher takes output as fast as
 * it comes and keeps what it cannot write, by the gigabyte; here a rank waits for a slow reader. A
 * thread does it, so that the keeper still takes orders meanwhile. */
#ifndef HPCR_RANK_RELAY_H
#define HPCR_RANK_RELAY_H

#include <stdbool.h>

/* The most that is written at once. */
enum { HPCR_RELAY_BYTES = 65536 };

/* Returns what a rank writes to in place of `target`, or -1. Programs flush each line to a
 * terminal, which is what Open MPI gives them as stdout. */
int hpcr_relay_add(int target, bool as_terminal);

/* Carries `source` too, to its very end. */
bool hpcr_relay_adopt(int source, int target);

/* Why stdout could not be written, once; otherwise 0. SIGURG announces it. */
int hpcr_relay_take_failure(void);

/* Returns once all that has been written so far is delivered, and calls `meanwhile` until then. */
void hpcr_relay_drain(void (*meanwhile)(void));

#endif
