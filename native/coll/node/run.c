#include "coll/node/run.h"

#include "base/clock.h"
#include "shm/single_copy.h"

static hpcr_path run(hpcr_node *node, hpcr_collective collective, hpcr_path staged, hpcr_call *call,
                     bool single_copy) {
  if (single_copy && node->single_copy == HPCR_ALLOWED) {
    const hpcr_path path = collective == HPCR_ALLREDUCE
                               ? hpcr_allreduce_single_copy(node, call)
                               : hpcr_move_single_copy(node, collective, call);
    if (path != HPCR_PATH_OPEN) return path;
  }
  return hpcr_run_staged(node, collective, staged, call) ? staged : HPCR_PATH_PEER_DECLINED;
}

/* The meetings on both sides make the time the slowest rank's, without the ranks' different arrival
 * times. Rank 0's clock decides. */
static hpcr_path run_heat(hpcr_node *node, hpcr_collective collective, hpcr_path staged,
                          hpcr_call *call, hpcr_race_class *size_class) {
  hpcr_exchange *exchange = &node->exchange;
  const bool single_copy = hpcr_race_picks_single_copy(size_class);
  if (!hpcr_exchange_all(exchange, !call->in.packer && !call->out.packer))
    return run(node, collective, staged, call, false);
  const uint64_t begun = hpcr_now_ns();
  const hpcr_path path = run(node, collective, staged, call, single_copy);
  hpcr_exchange_meet(exchange, 0);
  uint64_t ns = hpcr_now_ns() - begun;
  memcpy(hpcr_exchange_outbox(exchange), &ns, sizeof ns);
  hpcr_exchange_meet(exchange, 0);
  memcpy(&ns, hpcr_exchange_payload(exchange, 0), sizeof ns);
  hpcr_race_record(size_class, call->bytes, ns);
  return path;
}

hpcr_path hpcr_run_with_single_copy(hpcr_node *node, hpcr_collective collective,
                                    const hpcr_choice *choice, hpcr_call *call) {
  hpcr_race_class *size_class = hpcr_race_class_of(&node->races[collective], call->bytes);
  const bool is_forced = choice->single_copy == HPCR_ALWAYS;
  const bool is_heat = !is_forced && !hpcr_race_is_over(size_class);
  if (node->single_copy == HPCR_UNPROBED || (is_heat && node->single_copy == HPCR_ALLOWED)) {
    if (!hpcr_exchange_meet(&node->exchange, call->note)) return HPCR_PATH_PEER_DECLINED;
    if (node->single_copy == HPCR_UNPROBED)
      node->single_copy = hpcr_single_copy_probe(&node->exchange) ? HPCR_ALLOWED : HPCR_DENIED;
    if (is_heat) return run_heat(node, collective, choice->path, call, size_class);
  }
  return run(node, collective, choice->path, call, is_forced || size_class->single_copy_won);
}
