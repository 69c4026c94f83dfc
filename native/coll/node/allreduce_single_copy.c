#include <string.h>

#include "coll/node/algorithms.h"
#include "shm/single_copy.h"

/* No peer uses this rank's slices area between the call's meetings, so it holds two blocks. */
static const size_t BLOCK_BYTES = HPCR_SLICES_AREA_BYTES / 2;

static void offer(hpcr_exchange *exchange, const void *buffer) {
  const uintptr_t address = (uintptr_t)buffer;
  memcpy(hpcr_exchange_outbox(exchange), &address, sizeof address);
}

static bool read_offered(const hpcr_exchange *exchange, int peer, void *to, hpcr_slice span) {
  uintptr_t address = 0;
  memcpy(&address, hpcr_exchange_payload(exchange, peer), sizeof address);
  return hpcr_single_copy_read(exchange, peer, to, address + span.offset, span.bytes);
}

/* Writes the output only once every read has worked, so a failure leaves in-place input whole. */
static bool reduce_block(const hpcr_node *node, const hpcr_call *call, hpcr_slice block) {
  const hpcr_exchange *exchange = &node->exchange;
  char *partial = hpcr_slices_area(node, exchange->rank);
  const char *so_far = NULL;
  for (int rank = 0; rank < exchange->size; rank++) {
    const char *operand = call->in.base + block.offset;
    if (rank != exchange->rank) {
      char *landing = so_far == partial ? partial + BLOCK_BYTES : partial;
      if (!read_offered(exchange, rank, landing, block)) return false;
      operand = landing;
    }
    if (rank == 0) {
      so_far = operand;
      continue;
    }
    call->reduce(rank == exchange->size - 1 ? call->out.base + block.offset : partial, so_far,
                 operand, block.bytes);
    so_far = partial;
  }
  return true;
}

/* Returns how many bytes of the slice are finished. */
static size_t reduce_slice(const hpcr_node *node, const hpcr_call *call, hpcr_slice slice) {
  size_t done = 0;
  while (done < slice.bytes) {
    const hpcr_slice block = {slice.offset + done, hpcr_min(BLOCK_BYTES, slice.bytes - done)};
    if (!reduce_block(node, call, block)) break;
    done += block.bytes;
  }
  return done;
}

static bool collect_slices(const hpcr_exchange *exchange, const hpcr_call *call, size_t width) {
  HPCR_FOR_EACH_PEER(owner, exchange) {
    const hpcr_slice slice = hpcr_slice_of(owner, width, call->bytes);
    if (!read_offered(exchange, owner, call->out.base + slice.offset, slice)) return false;
  }
  return true;
}

static void reduce_staged(hpcr_node *node, hpcr_reduce_fn reduce, const void *in, void *out,
                          size_t bytes) {
  const hpcr_call call = {.in = hpcr_plain_buffer(in, bytes),
                          .out = hpcr_plain_buffer(out, bytes),
                          .bytes = bytes,
                          .reduce = reduce};
  hpcr_reduce_slices(node, &call, true);
}

/* A broadcast, as a bitwise or with zeros. */
static void spread(hpcr_node *node, int owner, void *buffer, size_t bytes) {
  if (node->exchange.rank != owner) memset(buffer, 0, bytes);
  reduce_staged(node, hpcr_kernel_table.reduce[HPCR_U8][HPCR_BOR], buffer, buffer, bytes);
}

/* In-place input is gone where a slice is finished, so that part is spread from its owner, and
 * only the rest is reduced again. */
static void finish_by_staging(hpcr_node *node, const hpcr_call *call, size_t width,
                              size_t own_done) {
  for (int owner = 0; owner < node->exchange.size; owner++) {
    const hpcr_slice slice = hpcr_slice_of(owner, width, call->bytes);
    size_t done = own_done;
    spread(node, owner, &done, sizeof done);
    spread(node, owner, call->out.base + slice.offset, done);
    const size_t rest = slice.offset + done;
    reduce_staged(node, call->reduce, call->in.base + rest, call->out.base + rest,
                  slice.bytes - done);
  }
}

hpcr_path hpcr_allreduce_single_copy(hpcr_node *node, const hpcr_call *call) {
  hpcr_exchange *exchange = &node->exchange;
  const size_t width = hpcr_slice_width(call->bytes, exchange->size);
  const hpcr_slice own = hpcr_slice_of(exchange->rank, width, call->bytes);
  offer(exchange, call->in.base);
  if (!hpcr_exchange_meet(exchange, call->note)) return HPCR_PATH_PEER_DECLINED;
  const size_t done = reduce_slice(node, call, own);
  offer(exchange, call->out.base);
  /* The last meeting also keeps every buffer alive until its readers are done. */
  if (hpcr_exchange_all(exchange, done == own.bytes) &&
      hpcr_exchange_all(exchange, collect_slices(exchange, call, width))) {
    return HPCR_PATH_SINGLE_COPY;
  }
  node->single_copy = HPCR_DENIED;
  finish_by_staging(node, call, width, done);
  return HPCR_PATH_SLICES;
}
