/* Meetings of all the ranks of a node: at each step, every rank posts a flag with
 * a 16-bit note and a small payload in the same cache line, then waits for all the others' flags.
 *
 * A rank is never more than one step ahead of another, so two lines a rank are enough: what was
 * posted at a step stays readable until the reader posts the next one. */
#ifndef HPCR_SHM_EXCHANGE_H
#define HPCR_SHM_EXCHANGE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

#include "base/bits.h"
#include "base/cpu.h"

enum { HPCR_NOTE_BITS = 16, HPCR_PAYLOAD_BYTES = 56 };

typedef struct {
  _Atomic uint64_t flag; /* the step above the note */
  unsigned char payload[HPCR_PAYLOAD_BYTES];
} hpcr_line;

/* Lives in the shared segment, followed by the lines. */
typedef struct {
  _Alignas(128) _Atomic uint32_t sleepers;
  _Atomic uint32_t wake_count; /* the futex */
} hpcr_doorbell;

typedef struct {
  pid_t pid;
  int world_rank;
  uint64_t nonce;
  uintptr_t nonce_address; /* of a private copy, by which single copy is probed */
} hpcr_member;

typedef struct {
  char *lines; /* by rank, then by the parity of the step */
  uint64_t step;
  int rank;
  int size;
  bool crowded; /* ranks share cores, so waiting must give the core away */
  hpcr_doorbell *doorbell;
  hpcr_member *members;
} hpcr_exchange;

/* The shared memory that `size` ranks need, zeroed. */
size_t hpcr_exchange_bytes(int size);
void hpcr_exchange_init(hpcr_exchange *exchange, void *shared, int rank, int size);

/* Where ranks share cores, follows every store to a flag. */
void hpcr_wake_sleepers(const hpcr_exchange *exchange);

/* The out-of-line parts of the functions below. */
uint64_t hpcr_wait_for_flag(const hpcr_exchange *exchange, int peer, const _Atomic uint64_t *flag,
                            uint64_t step);
bool hpcr_exchange_await_all(const hpcr_exchange *exchange, uint64_t own_flag);

static inline hpcr_line *hpcr_exchange_line(const hpcr_exchange *exchange, uint64_t step,
                                            int rank) {
  return (hpcr_line *)(exchange->lines + (2 * (size_t)rank + (step & 1)) * HPCR_LINE_PAIR);
}

/* By the difference, because steps wrap. */
static inline bool hpcr_flag_has_reached(uint64_t flag, uint64_t step) {
  return (int64_t)(flag - (step << HPCR_NOTE_BITS)) >= 0;
}

/* Waits until a flag of `peer` has reached `step`, acquires it, and returns it. */
HPCR_INLINE uint64_t hpcr_await_flag(const hpcr_exchange *exchange, int peer,
                                     const _Atomic uint64_t *flag, uint64_t step) {
  const uint64_t seen = atomic_load_explicit(flag, memory_order_acquire);
  return hpcr_flag_has_reached(seen, step) ? seen : hpcr_wait_for_flag(exchange, peer, flag, step);
}

/* Where to write the payload of the next meeting. */
static inline void *hpcr_exchange_outbox(const hpcr_exchange *exchange) {
  return hpcr_exchange_line(exchange, exchange->step + 1, exchange->rank)->payload;
}

/* A rank's payload at the last meeting. */
static inline const void *hpcr_exchange_payload(const hpcr_exchange *exchange, int rank) {
  return hpcr_exchange_line(exchange, exchange->step, rank)->payload;
}

HPCR_INLINE uint64_t hpcr_exchange_await(const hpcr_exchange *exchange, uint64_t step, int peer) {
  return hpcr_await_flag(exchange, peer, &hpcr_exchange_line(exchange, step, peer)->flag, step);
}

/* A barrier: releases this rank's earlier writes and acquires every other's.
 * Returns, alike on all ranks, whether all posted the same note. */
HPCR_INLINE bool hpcr_exchange_meet(hpcr_exchange *exchange, uint16_t note) {
  const uint64_t step = ++exchange->step;
  const uint64_t flag = step << HPCR_NOTE_BITS | note;
  const int rank = exchange->rank;
  const bool is_spinning_pair = exchange->size == 2 && !exchange->crowded;
  hpcr_line *next = hpcr_exchange_line(exchange, step + 1, rank);
  atomic_store_explicit(&hpcr_exchange_line(exchange, step, rank)->flag, flag,
                        memory_order_release);
  const bool agreed = is_spinning_pair ? hpcr_exchange_await(exchange, step, !rank) == flag
                                       : hpcr_exchange_await_all(exchange, flag);
  /* Everyone is done with the next line now, so take it back from their caches ahead of time. */
  hpcr_cpu_prefetch_for_write(next);
  return agreed;
}

/* A meeting that tells whether `holds` is true on every rank. */
static inline bool hpcr_exchange_all(hpcr_exchange *exchange, bool holds) {
  return hpcr_exchange_meet(exchange, holds) && holds;
}

/* Time that this thread spent in waits too long to spin through. Its reader resets it. */
extern HPCR_THREAD_LOCAL uint64_t hpcr_long_wait_ns;

#endif
