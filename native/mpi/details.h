/* Whom a call is about, noted before it begins so that a hang can be explained, and what it moves.
 * The types are sized beforehand too: another thread may free one while the call blocks. */
#ifndef HPCR_MPI_DETAILS_H
#define HPCR_MPI_DETAILS_H

#include "mpi/peers.h"
#include "mpi/type_sizes.h"
#include "stats/span.h"

HPCR_INLINE hpcr_load hpcr_load_for(const hpcr_peer *peer, hpcr_flow *flow, uint64_t bytes) {
  return peer->rank == HPCR_NOBODY ? HPCR_NO_LOAD : (hpcr_load){bytes, flow};
}

HPCR_INLINE hpcr_load hpcr_sending(hpcr_call_facts *call, uint64_t bytes, int to, int tag,
                                   MPI_Comm comm) {
  hpcr_peer *peer = hpcr_find_peer(HPCR_OF_COMMUNICATOR, (uintptr_t)comm, to);
  call->to = (hpcr_partner){peer->rank, tag};
  call->details |= HPCR_HAS_TO;
  return hpcr_load_for(peer, &peer->sent, bytes);
}

/* The sender books the traffic. */
HPCR_INLINE hpcr_load hpcr_receiving(hpcr_call_facts *call, uint64_t room, int from, int tag,
                                     MPI_Comm comm) {
  const hpcr_peer *peer = hpcr_find_peer(HPCR_OF_COMMUNICATOR, (uintptr_t)comm, from);
  call->from = (hpcr_partner){peer->rank, tag};
  call->details |= HPCR_HAS_FROM;
  return hpcr_load_for(peer, NULL, room);
}

HPCR_INLINE hpcr_load hpcr_accessing(bool fetches, uint64_t bytes, int target, MPI_Win window) {
  hpcr_peer *peer = hpcr_find_peer(HPCR_OF_WINDOW, (uintptr_t)window, target);
  return hpcr_load_for(peer, fetches ? &peer->fetched : &peer->sent, bytes);
}

HPCR_INLINE void hpcr_waiting(hpcr_call_facts *call, int count, const MPI_Request *requests) {
  if (count <= 0 || !requests) return;
  call->requests = count;
  call->request = (uintptr_t)requests[0];
  call->details = HPCR_HAS_REQUESTS;
}

/* Field by field, since a copy of the whole would wait for the stores that have just filled it. */
HPCR_INLINE void hpcr_note_request(const hpcr_call_facts *call, hpcr_function function,
                                   MPI_Request request) {
  hpcr_call_facts *note =
      &hpcr_this_thread.ledger->request_notes[hpcr_request_note_index((uintptr_t)request)];
  note->request = (uintptr_t)request;
  note->function = (uint16_t)function;
  note->details = call->details;
  note->to = call->to;
  note->from = call->from;
}

#endif
