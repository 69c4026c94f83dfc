/* Point-to-point messages around a ring, in flight during a case's collectives. */
#ifndef HPCR_TEST_DIFFERENTIAL_TRAFFIC_H
#define HPCR_TEST_DIFFERENTIAL_TRAFFIC_H

#include "test/differential/group.h"

typedef struct {
  const group *ranks;
  int bytes;
  unsigned char *inbox;
  MPI_Request arrival;
} traffic;

/* The receive takes any source and tag, so it would catch a stray message of the library's. */
void traffic_expect(traffic *ring, const group *ranks, dice *all);
/* Returns only if the next rank, wherever it waits, keeps the host's messages moving. */
void traffic_send(const traffic *ring);
void traffic_finish(traffic *ring);

#endif
