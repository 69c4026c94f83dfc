#include "shm/exchange.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/process.h"
#include "host/host.h"

enum { FIRST_SPINS = 128, SPINS_BETWEEN_POLLS = 32, YIELDS_BETWEEN_POLLS = 4 };
static const uint64_t YIELD_AFTER = 100 * HPCR_MICROSECOND;
static const uint64_t SLEEP_AFTER = HPCR_MILLISECOND;
/* Short, because the host makes no progress meanwhile. */
static const uint64_t SLEEP_FOR = 250 * HPCR_MICROSECOND;

HPCR_THREAD_LOCAL uint64_t hpcr_long_wait_ns;

size_t hpcr_exchange_bytes(int size) {
  return sizeof(hpcr_doorbell) + (size_t)size * (2 * HPCR_LINE_PAIR + sizeof(hpcr_member));
}

void hpcr_exchange_init(hpcr_exchange *exchange, void *shared, int rank, int size) {
  char *lines = (char *)shared + sizeof(hpcr_doorbell);
  *exchange = (hpcr_exchange){
      .lines = lines,
      .rank = rank,
      .size = size,
      .doorbell = shared,
      .members = (hpcr_member *)(lines + (size_t)size * 2 * HPCR_LINE_PAIR),
  };
}

typedef struct {
  const _Atomic uint64_t *flag;
  uint64_t step;
  uint64_t seen;
} awaited;

static inline bool has_arrived(awaited *wait) {
  wait->seen = atomic_load_explicit(wait->flag, memory_order_acquire);
  return hpcr_flag_has_reached(wait->seen, wait->step);
}

static inline bool spin(awaited *wait, int times) {
  for (int i = 0; i < times; i++) {
    hpcr_cpu_relax();
    if (has_arrived(wait)) return true;
  }
  return false;
}

static bool yield(awaited *wait, int times) {
  for (int i = 0; i < times; i++) {
    sched_yield();
    if (has_arrived(wait)) return true;
  }
  return false;
}

/* The fences here and in `doze` pair up: the poster sees the sleeper, or the sleeper the flag. */
void hpcr_wake_sleepers(const hpcr_exchange *exchange) {
  hpcr_doorbell *doorbell = exchange->doorbell;
  atomic_thread_fence(memory_order_seq_cst);
  if (atomic_load_explicit(&doorbell->sleepers, memory_order_relaxed) == 0) return;
  atomic_fetch_add(&doorbell->wake_count, 1);
  syscall(SYS_futex, &doorbell->wake_count, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

static bool doze(awaited *wait, hpcr_doorbell *doorbell) {
  const struct timespec limit = hpcr_duration(SLEEP_FOR);
  uint32_t wake_count = atomic_load(&doorbell->wake_count);
  atomic_fetch_add(&doorbell->sleepers, 1);
  atomic_thread_fence(memory_order_seq_cst);
  if (!has_arrived(wait))
    syscall(SYS_futex, &doorbell->wake_count, FUTEX_WAIT, wake_count, &limit, NULL, 0);
  atomic_fetch_sub(&doorbell->sleepers, 1);
  return has_arrived(wait);
}

/* With a core of its own a rank never sleeps, as the host would not: waking costs tens of µs. */
static bool rest(const hpcr_exchange *exchange, awaited *wait, uint64_t waited) {
  if (exchange->crowded) {
    return waited < SLEEP_AFTER ? yield(wait, YIELDS_BETWEEN_POLLS)
                                : doze(wait, exchange->doorbell);
  }
  return spin(wait, SPINS_BETWEEN_POLLS) || (waited > YIELD_AFTER && yield(wait, 1));
}

static void abort_if_dead(const hpcr_exchange *exchange, int peer, awaited *wait) {
  pid_t pid = exchange->members[peer].pid;
  /* The flag is read last, since a peer may post it and then end. */
  if (hpcr_process_lives(pid) || has_arrived(wait)) return;
  hpcr_host_fail("rank %d (pid %d) died while rank %d waited for it in a collective",
                 exchange->members[peer].world_rank, (int)pid,
                 exchange->members[exchange->rank].world_rank);
}

__attribute__((noinline)) static uint64_t wait_long(const hpcr_exchange *exchange, int peer,
                                                    awaited wait) {
  const uint64_t begun = hpcr_now_ns();
  uint64_t waited = 0;
  uint64_t next_check = HPCR_SECOND;
  while (!rest(exchange, &wait, waited)) {
    hpcr_host_progress();
    if (has_arrived(&wait)) break;
    waited = hpcr_now_ns() - begun;
    if (waited > next_check) {
      abort_if_dead(exchange, peer, &wait);
      next_check = waited + HPCR_SECOND;
    }
  }
  hpcr_long_wait_ns += hpcr_now_ns() - begun;
  return wait.seen;
}

uint64_t hpcr_wait_for_flag(const hpcr_exchange *exchange, int peer, const _Atomic uint64_t *flag,
                            uint64_t step) {
  awaited wait = {flag, step, 0};
  if (!exchange->crowded && spin(&wait, FIRST_SPINS)) return wait.seen;
  return wait_long(exchange, peer, wait);
}

bool hpcr_exchange_await_all(const hpcr_exchange *exchange, uint64_t own_flag) {
  const uint64_t step = exchange->step;
  if (exchange->crowded) hpcr_wake_sleepers(exchange);
  for (int peer = 0; peer < exchange->size; peer++)
    __builtin_prefetch(hpcr_exchange_line(exchange, step, peer));
  bool agreed = true;
  for (int peer = 0; peer < exchange->size; peer++) {
    if (peer != exchange->rank) agreed &= hpcr_exchange_await(exchange, step, peer) == own_flag;
  }
  return agreed;
}
