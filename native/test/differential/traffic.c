#include "test/differential/traffic.h"

#include <string.h>

#include "test/check.h"
#include "test/differential/failure.h"

enum { TAG = 77 };

void traffic_expect(traffic *ring, const group *ranks, dice *all) {
  ring->ranks = ranks;
  ring->bytes = one_in(all, 2) ? 1 << 20 : 8;
  ring->inbox = allocate((size_t)ring->bytes);
  MPI_Irecv(ring->inbox, ring->bytes, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, ranks->comm,
            &ring->arrival);
}

void traffic_send(const traffic *ring) {
  failure_enter_step("in a synchronous send", NULL);
  const group *ranks = ring->ranks;
  void *message = memset(allocate((size_t)ring->bytes), ranks->rank + 1, (size_t)ring->bytes);
  MPI_Ssend(message, ring->bytes, MPI_BYTE, (ranks->rank + 1) % ranks->size, TAG, ranks->comm);
  free(message);
}

void traffic_finish(traffic *ring) {
  failure_enter_step("in a receive", NULL);
  const int sender = (ring->ranks->rank + ring->ranks->size - 1) % ring->ranks->size;
  MPI_Status status;
  EXPECT(MPI_Wait(&ring->arrival, &status) == MPI_SUCCESS && status.MPI_SOURCE == sender &&
             status.MPI_TAG == TAG && ring->inbox[ring->bytes - 1] == sender + 1,
         "got another message, from rank %d with tag %d", status.MPI_SOURCE, status.MPI_TAG);
  free(ring->inbox);
}
