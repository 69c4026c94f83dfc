#include "coll/select.h"

#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "shm/single_copy.h"

hpcr_path hpcr_forced_algorithm = HPCR_PATH_OPEN;

/* `whole` makes each rank read the message size times the number of ranks, and is used up to this
 * total. The first rule that fits wins. Where ranks share cores, its one meeting is worth more. */
static const struct {
  int most_ranks;
  bool only_if_crowded;
  size_t whole_total_bytes;
} rules[] = {
    {2, false, SIZE_MAX},
    {INT_MAX, true, 64 * HPCR_KIB},
    {INT_MAX, false, 8 * HPCR_KIB},
};

static size_t whole_limit(const hpcr_exchange *exchange) {
  size_t i = 0;
  while (exchange->size > rules[i].most_ranks || (rules[i].only_if_crowded && !exchange->crowded))
    i++;
  return rules[i].whole_total_bytes / (size_t)exchange->size;
}

/* A forced `tiny` cannot carry more than its payload, so beyond that it follows the rules. */
void hpcr_select_for(hpcr_team *team) {
  const hpcr_path forced = hpcr_forced_algorithm;
  if (forced == HPCR_PATH_OPEN || forced == HPCR_PATH_TINY) {
    team->tiny_up_to = HPCR_PAYLOAD_BYTES;
    team->whole_up_to =
        hpcr_min(whole_limit(&team->exchange), ((size_t)1 << HPCR_RACE_FROM_LOG2) - 1);
  } else {
    team->tiny_up_to = 0;
    team->whole_up_to = forced == HPCR_PATH_WHOLE ? SIZE_MAX : 0;
  }
}

static hpcr_path run(hpcr_team *team, const hpcr_reduction *call, hpcr_path algorithm) {
  bool served = algorithm == HPCR_PATH_WHOLE    ? hpcr_allreduce_whole(team, call)
                : algorithm == HPCR_PATH_SLICES ? hpcr_allreduce_slices(team, call)
                                                : hpcr_allreduce_single_copy(team, call);
  if (!served) return HPCR_PATH_PEER_DECLINED;
  /* A single copy that failed midway was finished by slices. */
  return algorithm == HPCR_PATH_SINGLE_COPY && team->single_copy == HPCR_DENIED ? HPCR_PATH_SLICES
                                                                                : algorithm;
}

/* Only rank 0 keeps times. It announces each choice at a meeting of its own, which also takes the
 * ranks' different arrival times out of the measurement. */
static hpcr_path run_race(hpcr_team *team, const hpcr_reduction *call, hpcr_path staged) {
  hpcr_exchange *exchange = &team->exchange;
  const bool forced = hpcr_forced_algorithm == HPCR_PATH_SINGLE_COPY;
  hpcr_race_class *size_class = forced ? NULL : hpcr_race_class_of(&team->race, call->bytes);
  bool single_copy = forced || hpcr_race_picks_single_copy(size_class);
  memcpy(hpcr_exchange_outbox(exchange), &single_copy, sizeof single_copy);
  if (!hpcr_exchange_meet(exchange, call->note)) return HPCR_PATH_PEER_DECLINED;
  memcpy(&single_copy, hpcr_exchange_payload(exchange, 0), sizeof single_copy);

  if (single_copy && team->single_copy == HPCR_UNPROBED) {
    team->single_copy = hpcr_single_copy_probe(exchange) ? HPCR_ALLOWED : HPCR_DENIED;
  }
  const uint64_t begun = hpcr_now_ns();
  hpcr_path path =
      run(team, call,
          single_copy && team->single_copy == HPCR_ALLOWED ? HPCR_PATH_SINGLE_COPY : staged);
  if (size_class && exchange->rank == 0)
    hpcr_race_record(size_class, call->bytes, hpcr_now_ns() - begun);
  return path;
}

hpcr_path hpcr_run_large(hpcr_team *team, const hpcr_reduction *call) {
  const hpcr_path forced = hpcr_forced_algorithm;
  if (forced == HPCR_PATH_SLICES) return run(team, call, forced);
  const hpcr_path staged =
      call->bytes <= whole_limit(&team->exchange) ? HPCR_PATH_WHOLE : HPCR_PATH_SLICES;
  /* Where ranks share cores, a time says more about the scheduler than about the algorithm. */
  const bool races = forced == HPCR_PATH_SINGLE_COPY ||
                     (hpcr_race_applies(call->bytes) && !team->exchange.crowded);
  return races && team->single_copy != HPCR_DENIED ? run_race(team, call, staged)
                                                   : run(team, call, staged);
}
