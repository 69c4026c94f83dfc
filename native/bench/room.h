/* How much memory the ranks can take without being killed for it. */
#ifndef HPCR_BENCH_ROOM_H
#define HPCR_BENCH_ROOM_H

#include <stddef.h>

typedef struct {
  size_t bytes; /* for each rank */
  int rank;     /* one that has no more */
} room;

/* Collective; the same on all ranks. */
room tightest_room(int rank);

#endif
