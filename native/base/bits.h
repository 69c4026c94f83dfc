/* Integer helpers and branch hints. */
#ifndef HPCR_BASE_BITS_H
#define HPCR_BASE_BITS_H

#include <stddef.h>
#include <stdint.h>

#define HPCR_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define HPCR_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define HPCR_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define HPCR_INLINE static inline __attribute__((always_inline))
#define HPCR_COLD __attribute__((noinline, cold))
#define HPCR_EXPORT __attribute__((visibility("default")))
/* The library is preloaded, so its variables can sit at a fixed offset from the thread pointer. */
#define HPCR_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define HPCR_KIB ((size_t)1024)
#define HPCR_CACHE_LINE ((size_t)64)
/* Processors fetch lines in pairs, so writers that must not disturb each other sit this far apart.
 */
#define HPCR_LINE_PAIR ((size_t)128)

static inline size_t hpcr_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t hpcr_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t hpcr_divide_up(size_t value, size_t by) { return (value + by - 1) / by; }

/* `unit` is a power of two. */
static inline size_t hpcr_align_down(size_t value, size_t unit) { return value & ~(unit - 1); }
static inline size_t hpcr_align_up(size_t value, size_t unit) {
  return hpcr_align_down(value + unit - 1, unit);
}

/* `value` is not zero. */
static inline unsigned hpcr_log2_down(uint64_t value) {
  return 63U - (unsigned)__builtin_clzll(value);
}

/* Fibonacci hashing: the top `bits` bits of the product depend on every bit of `value`. */
static inline uint64_t hpcr_scatter(uint64_t value, unsigned bits) {
  return (value * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - bits);
}

/* FNV-1a, continuing from `hash`. */
static inline uint64_t hpcr_hash_text(uint64_t hash, const char *text) {
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
  return hash;
}

/* Xorshift; `state` is not zero. */
static inline uint64_t hpcr_next_random(uint64_t *state) {
  *state ^= *state << 13;
  *state ^= *state >> 7;
  *state ^= *state << 17;
  return *state;
}

#endif
