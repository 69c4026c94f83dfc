#include "coll/algorithms.h"

/* Two ranks trade areas after every chunk: each writes where it has just read. Those lines are in
 * its cache already, and on AMD a read of a modified line also moves its ownership, so data crosses
 * between the cores once, not twice. */
static inline char *area_to_write(const hpcr_team *team) {
  return hpcr_whole_area(team, team->exchange.rank ^ (int)team->whole_turn);
}

static inline char *trade_areas(hpcr_team *team) {
  team->whole_turn ^= 1;
  return area_to_write(team);
}

static bool between_two_at_once(hpcr_team *team, const hpcr_reduction *call) {
  hpcr_kernel_table.copy(area_to_write(team), call->in, call->bytes);
  if (!hpcr_exchange_meet(&team->exchange, call->note)) return false;
  hpcr_reduce_pair(call, team->exchange.rank, call->out, call->in, trade_areas(team), call->bytes);
  return true;
}

/* The next chunk is staged piece by piece behind the reduction, while the lines are in the
 * first-level cache. That also keeps the input and output streams from memory going together. */
static const size_t PIECE_BYTES = 4 * HPCR_KIB;

__attribute__((noinline)) static bool between_two_in_chunks(hpcr_team *team,
                                                            const hpcr_reduction *call) {
  const int rank = team->exchange.rank;
  const size_t chunk = HPCR_WHOLE_AREA_BYTES;
  hpcr_kernel_table.copy(area_to_write(team), call->in, chunk);
  for (size_t begin = 0; begin < call->bytes; begin += chunk) {
    if (!hpcr_exchange_meet(&team->exchange, call->note)) return false;
    char *theirs = trade_areas(team);
    const size_t end = hpcr_min(begin + chunk, call->bytes);
    for (size_t at = begin; at < end; at += PIECE_BYTES, theirs += PIECE_BYTES) {
      hpcr_reduce_pair(call, rank, call->out + at, call->in + at, theirs,
                       hpcr_min(PIECE_BYTES, end - at));
      const size_t next = at + chunk;
      if (next < call->bytes)
        hpcr_kernel_table.copy(theirs, call->in + next, hpcr_min(PIECE_BYTES, call->bytes - next));
    }
  }
  return true;
}

/* With more readers than one, each rank alternates between the halves of its own area. */
__attribute__((noinline)) static bool among_many(hpcr_team *team, const hpcr_reduction *call) {
  const size_t chunk = HPCR_WHOLE_AREA_BYTES / 2;
  hpcr_exchange *exchange = &team->exchange;
  for (size_t at = 0; at < call->bytes; at += chunk) {
    const size_t bytes = hpcr_min(chunk, call->bytes - at);
    const size_t half = team->whole_turn * chunk;
    char *staged = hpcr_whole_area(team, exchange->rank) + half;
    hpcr_kernel_table.copy(staged, call->in + at, bytes);
    const char *mine = hpcr_own_operand(team, call, call->in + at, staged);
    if (!hpcr_exchange_meet(exchange, call->note)) return false;
    team->whole_turn ^= 1;
    for (int rank = 0; rank < exchange->size; rank++)
      __builtin_prefetch(hpcr_whole_area(team, rank) + half);
    const char *so_far = exchange->rank == 0 ? mine : hpcr_whole_area(team, 0) + half;
    for (int rank = 1; rank < exchange->size; rank++) {
      call->reduce(call->out + at, so_far,
                   rank == exchange->rank ? mine : hpcr_whole_area(team, rank) + half, bytes);
      so_far = call->out + at;
    }
  }
  return true;
}

bool hpcr_allreduce_whole(hpcr_team *team, const hpcr_reduction *call) {
  if (team->exchange.size > 2) return among_many(team, call);
  return call->bytes <= HPCR_WHOLE_AREA_BYTES ? between_two_at_once(team, call)
                                              : between_two_in_chunks(team, call);
}
