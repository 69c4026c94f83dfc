#include "coll/algorithms.h"

/* The cells form a square, and the diagonal holds the results. The square is transposed after every
 * chunk, so that each rank writes where it has just read (see allreduce_whole.c). */
static inline char *cell(const hpcr_team *team, int writer, int reader) {
  const int row = team->slices_turn ? reader : writer;
  const int column = team->slices_turn ? writer : reader;
  return hpcr_slices_area(team, row) + (size_t)column * team->cell_bytes;
}

typedef struct {
  const char *in;
  char *out;
  size_t bytes;
  size_t width;
} chunk;

static void hand_out_slices(const hpcr_team *team, const chunk *part) {
  const int rank = team->exchange.rank;
  const int size = team->exchange.size;
  for (int owner = hpcr_next_rank(rank, size); owner != rank; owner = hpcr_next_rank(owner, size)) {
    const hpcr_span slice = hpcr_slice_of(owner, part->width, part->bytes);
    hpcr_kernel_table.copy(cell(team, rank, owner), part->in + slice.offset, slice.bytes);
  }
}

static void reduce_own_slice(const hpcr_team *team, const chunk *part, hpcr_reduce_fn reduce) {
  const int rank = team->exchange.rank;
  const int size = team->exchange.size;
  const hpcr_span slice = hpcr_slice_of(rank, part->width, part->bytes);
  const char *mine = part->in + slice.offset;
  char *result = cell(team, rank, rank);
  for (int writer = 0; writer < size; writer++) __builtin_prefetch(cell(team, writer, rank));
  const char *so_far = rank == 0 ? mine : cell(team, 0, rank);
  for (int writer = 1; writer < size; writer++) {
    reduce(result, so_far, writer == rank ? mine : cell(team, writer, rank), slice.bytes);
    so_far = result;
  }
  hpcr_kernel_table.copy(part->out + slice.offset, result, slice.bytes);
}

static void collect_slices(const hpcr_team *team, const chunk *part) {
  const int rank = team->exchange.rank;
  const int size = team->exchange.size;
  for (int owner = 0; owner < size; owner++) __builtin_prefetch(cell(team, owner, owner));
  for (int owner = hpcr_next_rank(rank, size); owner != rank; owner = hpcr_next_rank(owner, size)) {
    const hpcr_span slice = hpcr_slice_of(owner, part->width, part->bytes);
    hpcr_kernel_table.copy(part->out + slice.offset, cell(team, owner, owner), slice.bytes);
  }
}

bool hpcr_allreduce_slices(hpcr_team *team, const hpcr_reduction *call) {
  const size_t chunk_bytes = team->cell_bytes * (size_t)team->exchange.size;
  for (size_t at = 0; at < call->bytes; at += chunk_bytes) {
    const size_t bytes = hpcr_min(chunk_bytes, call->bytes - at);
    const chunk part = {call->in + at, call->out + at, bytes,
                        hpcr_slice_width(bytes, team->exchange.size)};
    hand_out_slices(team, &part);
    if (!hpcr_exchange_meet(&team->exchange, call->note)) return false;
    reduce_own_slice(team, &part, call->reduce);
    hpcr_exchange_meet(&team->exchange, call->note);
    collect_slices(team, &part);
    team->slices_turn ^= 1;
  }
  return true;
}
