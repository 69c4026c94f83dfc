/* The matcher's queue and its kernels alone, against a linked list and plain hash bins. */
#ifndef HPCR_BENCH_QUEUES_H
#define HPCR_BENCH_QUEUES_H

/* `depths` are decimal and end with NULL. Prints one line for each case and depth, and needs no
 * other rank. */
void run_queues(char **depths);

#endif
