#include <string.h>

#include "coll/algorithms.h"
#include "shm/single_copy.h"

/* No peer uses this rank's slices area between the call's meetings, so it holds two blocks. */
static const size_t BLOCK_BYTES = HPCR_SLICES_AREA_BYTES / 2;

static void offer(hpcr_exchange *exchange, const void *buffer) {
  const uintptr_t address = (uintptr_t)buffer;
  memcpy(hpcr_exchange_outbox(exchange), &address, sizeof address);
}

static bool read_offered(const hpcr_exchange *exchange, int peer, void *to, hpcr_span span) {
  uintptr_t address = 0;
  memcpy(&address, hpcr_exchange_payload(exchange, peer), sizeof address);
  return hpcr_single_copy_read(exchange, peer, to, address + span.offset, span.bytes);
}

/* Writes the output only once every read has worked, so a failure leaves in-place input whole. */
static bool reduce_block(const hpcr_team *team, const hpcr_reduction *call, hpcr_span block) {
  const hpcr_exchange *exchange = &team->exchange;
  char *partial = hpcr_slices_area(team, exchange->rank);
  const char *so_far = NULL;
  for (int rank = 0; rank < exchange->size; rank++) {
    const char *operand = call->in + block.offset;
    if (rank != exchange->rank) {
      char *landing = so_far == partial ? partial + BLOCK_BYTES : partial;
      if (!read_offered(exchange, rank, landing, block)) return false;
      operand = landing;
    }
    if (rank == 0) {
      so_far = operand;
      continue;
    }
    call->reduce(rank == exchange->size - 1 ? call->out + block.offset : partial, so_far, operand,
                 block.bytes);
    so_far = partial;
  }
  return true;
}

/* Returns how many bytes of the slice are finished. */
static size_t reduce_slice(const hpcr_team *team, const hpcr_reduction *call, hpcr_span slice) {
  size_t done = 0;
  while (done < slice.bytes) {
    const hpcr_span block = {slice.offset + done, hpcr_min(BLOCK_BYTES, slice.bytes - done)};
    if (!reduce_block(team, call, block)) break;
    done += block.bytes;
  }
  return done;
}

static bool collect_slices(const hpcr_exchange *exchange, const hpcr_reduction *call,
                           size_t width) {
  const int size = exchange->size;
  for (int owner = hpcr_next_rank(exchange->rank, size); owner != exchange->rank;
       owner = hpcr_next_rank(owner, size)) {
    const hpcr_span slice = hpcr_slice_of(owner, width, call->bytes);
    if (!read_offered(exchange, owner, call->out + slice.offset, slice)) return false;
  }
  return true;
}

/* A broadcast, as a bitwise or with zeros. */
static void spread(hpcr_team *team, int owner, void *buffer, size_t bytes) {
  if (team->exchange.rank != owner) memset(buffer, 0, bytes);
  hpcr_allreduce_slices(team, &(hpcr_reduction){buffer, buffer, bytes,
                                                hpcr_kernel_table.reduce[HPCR_U8][HPCR_BOR], 0});
}

/* In-place input is gone where a slice is finished, so that part is spread from its owner, and
 * only the rest is reduced again. */
static void finish_by_staging(hpcr_team *team, const hpcr_reduction *call, size_t width,
                              size_t own_done) {
  for (int owner = 0; owner < team->exchange.size; owner++) {
    const hpcr_span slice = hpcr_slice_of(owner, width, call->bytes);
    size_t done = own_done;
    spread(team, owner, &done, sizeof done);
    spread(team, owner, call->out + slice.offset, done);
    const size_t rest = slice.offset + done;
    hpcr_allreduce_slices(team, &(hpcr_reduction){call->in + rest, call->out + rest,
                                                  slice.bytes - done, call->reduce, 0});
  }
}

bool hpcr_allreduce_single_copy(hpcr_team *team, const hpcr_reduction *call) {
  hpcr_exchange *exchange = &team->exchange;
  const size_t width = hpcr_slice_width(call->bytes, exchange->size);
  const hpcr_span own = hpcr_slice_of(exchange->rank, width, call->bytes);
  offer(exchange, call->in);
  if (!hpcr_exchange_meet(exchange, call->note)) return false;
  const size_t done = reduce_slice(team, call, own);
  offer(exchange, call->out);
  /* The last meeting also keeps every buffer alive until its readers are done. */
  if (hpcr_exchange_all(exchange, done == own.bytes) &&
      hpcr_exchange_all(exchange, collect_slices(exchange, call, width))) {
    return true;
  }
  team->single_copy = HPCR_DENIED;
  finish_by_staging(team, call, width, done);
  return true;
}
