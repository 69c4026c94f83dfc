#include "coll/across/scratch.h"

#include <stdlib.h>

#include "host/host.h"

typedef struct {
  size_t capacity;
  _Alignas(64) char bytes[];
} block;

static block *_Atomic spare;

char *hpcr_scratch_take(size_t bytes) {
  block *taken = atomic_exchange(&spare, NULL);
  if (!taken || taken->capacity < bytes) {
    free(taken);
    const size_t capacity = hpcr_align_up(bytes, 64 * HPCR_KIB);
    taken = hpcr_required(aligned_alloc(_Alignof(block), sizeof(block) + capacity));
    taken->capacity = capacity;
  }
  return taken->bytes;
}

void hpcr_scratch_return(char *scratch) {
  free(atomic_exchange(&spare, scratch ? (block *)(scratch - offsetof(block, bytes)) : NULL));
}
