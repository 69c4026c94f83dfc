/* A thread's recent attributes by handle, since asking the host takes a lock and a search. A freed
 * handle can come back as another object, so an entry lasts only until the count of frees changes.
 */
#ifndef HPCR_HOST_HANDLE_CACHE_H
#define HPCR_HOST_HANDLE_CACHE_H

#include <stdatomic.h>

#include "base/bits.h"

enum { HPCR_HANDLE_CACHE_BITS = 3 };

typedef struct {
  uintptr_t handle;
  void *value;
  uint64_t frees;
} hpcr_cached_handle;

typedef struct {
  hpcr_cached_handle entries[1 << HPCR_HANDLE_CACHE_BITS];
} hpcr_handle_cache;

/* NULL if it is not there. */
static inline void *hpcr_cached(const hpcr_handle_cache *cache, uintptr_t handle,
                                const _Atomic uint64_t *frees) {
  const hpcr_cached_handle *entry = &cache->entries[hpcr_scatter(handle, HPCR_HANDLE_CACHE_BITS)];
  return entry->handle == handle &&
                 entry->frees == atomic_load_explicit(frees, memory_order_relaxed)
             ? entry->value
             : NULL;
}

/* The caller is using the handle, so it cannot be among the frees meanwhile. */
static inline void hpcr_cache(hpcr_handle_cache *cache, uintptr_t handle,
                              const _Atomic uint64_t *frees, void *value) {
  cache->entries[hpcr_scatter(handle, HPCR_HANDLE_CACHE_BITS)] =
      (hpcr_cached_handle){handle, value, atomic_load_explicit(frees, memory_order_relaxed)};
}

#endif
