/* The collectives that only move data. None overwrites its input, so staging can repeat a failure.
 */
#include "coll/node/algorithms.h"
#include "shm/single_copy.h"

typedef struct {
  uintptr_t base;
  ptrdiff_t stride;
  bool is_usable;
} offer;

static offer offer_of(const hpcr_exchange *exchange, int rank) {
  offer offered;
  memcpy(&offered, hpcr_exchange_payload(exchange, rank), sizeof offered);
  return offered;
}

static uintptr_t offered_block(const hpcr_exchange *exchange, int rank, int block) {
  const offer offered = offer_of(exchange, rank);
  return offered.base + (uintptr_t)block * (uintptr_t)offered.stride;
}

/* The root's peers work at once, each on its own block. */
static bool move_with_root(const hpcr_exchange *exchange, hpcr_collective collective,
                           const hpcr_call *call) {
  const int rank = exchange->rank;
  const bool gathers = collective == HPCR_GATHER;
  if (rank != call->root) {
    const uintptr_t block =
        offered_block(exchange, call->root, collective == HPCR_BCAST ? 0 : rank);
    return gathers
               ? hpcr_single_copy_write(exchange, call->root, block, call->in.base, call->bytes)
               : hpcr_single_copy_read(exchange, call->root, call->out.base, block, call->bytes);
  }
  if (collective != HPCR_BCAST && !call->is_in_place)
    hpcr_buffer_copy(&call->out, gathers ? rank : 0, &call->in, gathers ? 0 : rank, 0, call->bytes);
  return true;
}

static bool move_among_all(const hpcr_exchange *exchange, hpcr_collective collective,
                           const hpcr_call *call) {
  const int rank = exchange->rank;
  const int block = collective == HPCR_ALLTOALL ? rank : 0;
  if (!call->is_in_place) {
    hpcr_buffer_copy(&call->out, rank, &call->in, block, 0,
                     hpcr_block_part(&call->out, rank, 0, call->bytes));
  }
  HPCR_FOR_EACH_PEER(peer, exchange) {
    if (!hpcr_single_copy_read(exchange, peer, hpcr_block_start(&call->out, peer),
                               offered_block(exchange, peer, block),
                               hpcr_block_part(&call->out, peer, 0, call->bytes)))
      return false;
  }
  return true;
}

hpcr_path hpcr_move_single_copy(hpcr_node *node, hpcr_collective collective,
                                const hpcr_call *call) {
  hpcr_exchange *exchange = &node->exchange;
  const hpcr_buffer *shown = collective == HPCR_GATHER ? &call->out : &call->in;
  const bool overwrites_input = collective == HPCR_ALLTOALL && call->is_in_place;
  const offer own = {(uintptr_t)shown->base, shown->stride,
                     !call->in.packer && !call->out.packer && !overwrites_input};
  memcpy(hpcr_exchange_outbox(exchange), &own, sizeof own);
  if (!hpcr_exchange_meet(exchange, call->note)) return HPCR_PATH_PEER_DECLINED;
  for (int rank = 0; rank < exchange->size; rank++) {
    if (!offer_of(exchange, rank).is_usable) return HPCR_PATH_OPEN;
  }
  const bool moved = hpcr_has_root(collective) ? move_with_root(exchange, collective, call)
                                               : move_among_all(exchange, collective, call);
  /* This meeting also keeps every buffer alive until the peers are done with it. */
  if (hpcr_exchange_all(exchange, moved)) return HPCR_PATH_SINGLE_COPY;
  node->single_copy = HPCR_DENIED;
  return HPCR_PATH_OPEN;
}
