/* Up to HPCR_PAYLOAD_BYTES from each rank, data travels in the flag's own cache line. */
#ifndef HPCR_COLL_NODE_TINY_H
#define HPCR_COLL_NODE_TINY_H

#include "coll/node/algorithms.h"

/* A peer's read can take the staged copy out of this core's cache, so the input itself is better.
 */
HPCR_INLINE void hpcr_fold_payloads(hpcr_node *node, const hpcr_call *call, const char *mine,
                                    size_t offset, size_t bytes) {
  const hpcr_exchange *exchange = &node->exchange;
  if (exchange->size == 2) {
    hpcr_reduce_pair(call, exchange->rank, call->out.base, mine,
                     (const char *)hpcr_exchange_payload(exchange, !exchange->rank) + offset,
                     bytes);
    return;
  }
  for (int rank = 0; rank < exchange->size; rank++)
    node->operands[rank] = (const char *)hpcr_exchange_payload(exchange, rank) + offset;
  node->operands[exchange->rank] = mine;
  hpcr_fold(node, call->reduce, call->out.base, bytes);
}

HPCR_INLINE bool hpcr_allreduce_tiny(hpcr_node *node, const hpcr_call *call) {
  hpcr_copy(hpcr_exchange_outbox(&node->exchange), call->in.base, call->bytes);
  if (!hpcr_exchange_meet(&node->exchange, call->note)) return false;
  hpcr_fold_payloads(node, call, call->in.base, 0, call->bytes);
  return true;
}

HPCR_INLINE bool hpcr_allgather_tiny(hpcr_node *node, const hpcr_call *call) {
  hpcr_exchange *exchange = &node->exchange;
  const size_t own = hpcr_block_part(&call->out, exchange->rank, 0, call->bytes);
  hpcr_buffer_read(&call->in, 0, 0, hpcr_exchange_outbox(exchange), own);
  if (!hpcr_exchange_meet(exchange, call->note)) return false;
  if (!call->is_in_place) hpcr_buffer_copy(&call->out, exchange->rank, &call->in, 0, 0, own);
  HPCR_FOR_EACH_PEER(peer, exchange) {
    hpcr_buffer_write(&call->out, peer, 0, hpcr_exchange_payload(exchange, peer),
                      hpcr_block_part(&call->out, peer, 0, call->bytes));
  }
  return true;
}

HPCR_INLINE bool hpcr_post_tiny_blocks(hpcr_exchange *exchange, const hpcr_call *call) {
  char *outbox = hpcr_exchange_outbox(exchange);
  HPCR_FOR_EACH_PEER(peer, exchange) {
    hpcr_buffer_read(&call->in, peer, 0, outbox + (size_t)peer * call->bytes,
                     hpcr_block_part(&call->in, peer, 0, call->bytes));
  }
  return hpcr_exchange_meet(exchange, call->note);
}

HPCR_INLINE bool hpcr_alltoall_tiny(hpcr_node *node, const hpcr_call *call) {
  hpcr_exchange *exchange = &node->exchange;
  const int rank = exchange->rank;
  if (!hpcr_post_tiny_blocks(exchange, call)) return false;
  if (!call->is_in_place) hpcr_buffer_copy(&call->out, rank, &call->in, rank, 0, call->bytes);
  HPCR_FOR_EACH_PEER(peer, exchange) {
    const char *blocks = hpcr_exchange_payload(exchange, peer);
    hpcr_buffer_write(&call->out, peer, 0, blocks + (size_t)rank * call->bytes, call->bytes);
  }
  return true;
}

HPCR_INLINE bool hpcr_reduce_scatter_tiny(hpcr_node *node, const hpcr_call *call) {
  const int rank = node->exchange.rank;
  if (!hpcr_post_tiny_blocks(&node->exchange, call)) return false;
  hpcr_fold_payloads(node, call, hpcr_block_start(&call->in, rank), (size_t)rank * call->bytes,
                     hpcr_block_part(&call->in, rank, 0, call->bytes));
  return true;
}

#endif
