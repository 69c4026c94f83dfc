/* Whom a call is about, found before it begins so that a hang can be explained, and what it moves.
 * Types are sized beforehand too: another thread may free one while the call blocks.
 *
 * The including file defines HPCR_UNLESS_KNOWN(ask), which is run for a memo that lacks the answer.
 */
#ifndef HPCR_MPI_DETAILS_H
#define HPCR_MPI_DETAILS_H

#include "mpi/peers.h"
#include "mpi/persistent.h"
#include "mpi/type_sizes.h"

// clang-format off
#define HPCR_RECALL(place, is_known, ask) ({ \
    hpcr_memo *const memo = place; \
    if (HPCR_UNLIKELY(!(is_known))) HPCR_UNLESS_KNOWN(ask); \
    memo; \
  })
#define HPCR_OWN_MEMOS (&hpcr_this_thread.desk->memos)
#define HPCR_BYTES(count, type) \
  ((uint64_t)(count) * HPCR_RECALL(hpcr_type_memo(HPCR_OWN_MEMOS, (uintptr_t)type), \
                                   hpcr_memo_is_of(memo, (uintptr_t)type), \
                                   hpcr_ask_type_size(memo, type))->bytes)
#define HPCR_PEER(kind, handle, which) \
  HPCR_RECALL(hpcr_peer_memo(HPCR_OWN_MEMOS, (uintptr_t)handle, which), \
              HPCR_LIKELY(hpcr_memo_is_of(memo, (uintptr_t)handle)) && memo->rank == which, \
              hpcr_ask_peer(memo, kind, (uintptr_t)handle, which))
#define HPCR_PERSISTENT(request) \
  HPCR_RECALL(hpcr_request_memo(HPCR_OWN_MEMOS, (uintptr_t)request), \
              hpcr_memo_is_of(memo, (uintptr_t)request), hpcr_ask_persistent(memo, request))
// clang-format on

HPCR_INLINE hpcr_load hpcr_moving(uint64_t bytes, const hpcr_memo *with, bool fetches) {
  hpcr_peer *peer = with->peer;
  if (HPCR_UNLIKELY(!peer)) return (hpcr_load){with->world_rank == HPCR_NOBODY ? 0 : bytes, NULL};
  return (hpcr_load){bytes, fetches ? &peer->fetched : &peer->sent};
}

HPCR_INLINE hpcr_load hpcr_sending(hpcr_call_facts *call, uint64_t bytes, const hpcr_memo *to,
                                   int tag) {
  call->to = (hpcr_partner){to->world_rank, tag};
  call->details |= HPCR_HAS_TO;
  return hpcr_moving(bytes, to, false);
}

/* The sender books the traffic. */
HPCR_INLINE hpcr_load hpcr_receiving(hpcr_call_facts *call, uint64_t room, const hpcr_memo *from,
                                     int tag) {
  call->from = (hpcr_partner){from->world_rank, tag};
  call->details |= HPCR_HAS_FROM;
  return (hpcr_load){from->world_rank == HPCR_NOBODY ? 0 : room, NULL};
}

HPCR_INLINE void hpcr_waiting(hpcr_call_facts *call, int count, const MPI_Request *requests) {
  uint64_t *awaited = hpcr_this_thread.position->awaited;
  call->requests = HPCR_LIKELY(requests) ? count : 0;
  for (int i = 0; i < call->requests && i < HPCR_AWAITED_KEPT; i++)
    awaited[i] = (uintptr_t)requests[i];
  call->details = HPCR_HAS_REQUESTS;
}

/* Which details a function has is known when it is compiled, so only those cost a store. */
HPCR_INLINE void hpcr_copy_facts(hpcr_call_facts *copy, const hpcr_call_facts *call) {
  copy->function = call->function;
  copy->details = call->details;
  if (call->details & HPCR_HAS_TO) copy->to = call->to;
  if (call->details & HPCR_HAS_FROM) copy->from = call->from;
  if (call->details & HPCR_HAS_REQUESTS) copy->requests = call->requests;
}

HPCR_INLINE void hpcr_note_request(const hpcr_call_facts *call, MPI_Request request) {
  hpcr_call_facts *note =
      &hpcr_this_thread.ledger->request_notes[hpcr_request_note_index((uintptr_t)request)];
  hpcr_copy_facts(note, call);
  note->request = (uintptr_t)request;
}

#endif
