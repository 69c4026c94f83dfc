/* Up to HPCR_PAYLOAD_BYTES, data travels in the flag's own cache line. */
#ifndef HPCR_COLL_ALLREDUCE_TINY_H
#define HPCR_COLL_ALLREDUCE_TINY_H

#include <string.h>

#include "coll/algorithms.h"

/* Inline, since a call to memcpy costs as much as the copy. Two moves may overlap. */
HPCR_INLINE void hpcr_copy_few(char *to, const char *from, size_t bytes) {
  if (bytes >= 8) {
    for (size_t at = 0; at + 8 < bytes; at += 8) memcpy(to + at, from + at, 8);
    memcpy(to + bytes - 8, from + bytes - 8, 8);
  } else if (bytes >= 4) {
    memcpy(to, from, 4);
    memcpy(to + bytes - 4, from + bytes - 4, 4);
  } else {
    to[0] = from[0];
    to[bytes / 2] = from[bytes / 2];
    to[bytes - 1] = from[bytes - 1];
  }
}

HPCR_INLINE bool hpcr_allreduce_tiny(hpcr_team *team, const hpcr_reduction *call) {
  hpcr_exchange *exchange = &team->exchange;
  void *outbox = hpcr_exchange_outbox(exchange);
  hpcr_copy_few(outbox, call->in, call->bytes);
  const void *mine = hpcr_own_operand(team, call, call->in, outbox);
  if (!hpcr_exchange_meet(exchange, call->note)) return false;
  if (exchange->size == 2) {
    hpcr_reduce_pair(call, exchange->rank, call->out, mine,
                     hpcr_exchange_payload(exchange, !exchange->rank), call->bytes);
    return true;
  }
  const void *so_far = exchange->rank == 0 ? mine : hpcr_exchange_payload(exchange, 0);
  for (int rank = 1; rank < exchange->size; rank++) {
    const void *operand = rank == exchange->rank ? mine : hpcr_exchange_payload(exchange, rank);
    call->reduce(call->out, so_far, operand, call->bytes);
    so_far = call->out;
  }
  return true;
}

#endif
