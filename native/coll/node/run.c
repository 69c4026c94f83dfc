#include "coll/node/run.h"

#include "base/clock.h"
#include "shm/single_copy.h"

/* Output of this size is gone from the caches before the program can read it. */
static const size_t BEYOND_CACHES_BYTES = 8192 * HPCR_KIB;

static hpcr_path run(hpcr_node *node, hpcr_collective collective, hpcr_path staged, hpcr_call *call,
                     hpcr_transport transport) {
  if (transport == HPCR_SINGLE_COPY && node->single_copy == HPCR_ALLOWED) {
    const hpcr_path path = collective == HPCR_ALLREDUCE
                               ? hpcr_allreduce_single_copy(node, call)
                               : hpcr_move_single_copy(node, collective, call);
    if (path != HPCR_PATH_OPEN) return path;
  }
  call->is_streamed = transport == HPCR_STREAMED;
  if (!hpcr_run_staged(node, collective, staged, call)) return HPCR_PATH_PEER_DECLINED;
  return call->is_streamed ? HPCR_PATH_STREAMED : staged;
}

static unsigned entrants_for(const hpcr_node *node, hpcr_collective collective) {
  const bool can_reduce = collective == HPCR_ALLREDUCE && !node->folds_as_tree;
  const bool has_single_copy =
      node->single_copy == HPCR_ALLOWED && (can_reduce || !hpcr_reduces(collective));
  return 1 + (has_single_copy ? HPCR_SINGLE_COPY : HPCR_STREAMED);
}

static void touch_queues(const hpcr_node *node, hpcr_collective collective, int root) {
  const int rank = node->exchange.rank;

  for (int writer = 0; writer < node->exchange.size; writer++) {
    if (hpcr_is_from_root(collective) ? writer == root : writer == rank || rank == root)
      hpcr_queue_touch(&node->queue, writer);
  }
}

/* The meetings on both sides make the time the slowest rank's, without the ranks' different arrival
 * times. Rank 0's clock decides. */
static hpcr_path run_heat(hpcr_node *node, hpcr_collective collective, hpcr_path staged,
                          hpcr_call *call, hpcr_race_class *size_class) {
  hpcr_exchange *exchange = &node->exchange;
  const unsigned entrants = entrants_for(node, collective);
  if (staged == HPCR_PATH_QUEUE) touch_queues(node, collective, call->root);
  if (!hpcr_exchange_all(exchange, !call->in.packer && !call->out.packer))
    return run(node, collective, staged, call, HPCR_CACHED);
  const uint64_t begun = hpcr_now_ns();
  const hpcr_path path = run(node, collective, staged, call, hpcr_race_pick(size_class, entrants));
  hpcr_exchange_meet(exchange, 0);
  uint64_t ns = hpcr_now_ns() - begun;
  memcpy(hpcr_exchange_outbox(exchange), &ns, sizeof ns);
  hpcr_exchange_meet(exchange, 0);
  memcpy(&ns, hpcr_exchange_payload(exchange, 0), sizeof ns);
  hpcr_race_record(size_class, entrants, call->bytes, ns);
  return path;
}

hpcr_path hpcr_run_by_transport(hpcr_node *node, hpcr_collective collective,
                                const hpcr_choice *choice, hpcr_call *call) {
  hpcr_race_class *size_class = hpcr_race_class_of(&node->races[collective], call->bytes);
  const bool gathers = !hpcr_is_from_root(collective) && !call->out.uneven;
  call->out.outgrows_caches =
      call->bytes * (gathers ? (size_t)node->exchange.size : 1) >= BEYOND_CACHES_BYTES;
  const bool is_raced = choice->transport == HPCR_FASTEST;
  const bool is_heat = is_raced && !size_class->is_over;
  if (is_heat || (choice->transport == HPCR_SINGLE_COPY && node->single_copy == HPCR_UNPROBED)) {
    if (!hpcr_exchange_meet(&node->exchange, call->note)) return HPCR_PATH_PEER_DECLINED;
    if (node->single_copy == HPCR_UNPROBED)
      node->single_copy = hpcr_single_copy_probe(&node->exchange) ? HPCR_ALLOWED : HPCR_DENIED;
    if (is_heat) return run_heat(node, collective, choice->path, call, size_class);
  }
  return run(node, collective, choice->path, call,
             is_raced ? size_class->winner : choice->transport);
}

hpcr_path hpcr_run_in_node(hpcr_node *node, hpcr_collective collective, const hpcr_choice *choice,
                           hpcr_call *call) {
  if (choice->path != HPCR_PATH_TINY) return hpcr_run_beyond_tiny(node, collective, choice, call);
  return hpcr_run_tiny(node, collective, call) ? HPCR_PATH_TINY : HPCR_PATH_PEER_DECLINED;
}
