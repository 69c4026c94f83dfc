/* Telling GPU memory from host memory, without linking or loading a GPU runtime. */
#ifndef HPCR_BASE_DEVICE_H
#define HPCR_BASE_DEVICE_H

#include <stdbool.h>

#include "base/bits.h"

extern bool hpcr_devices_possible;

void hpcr_device_init(bool host_is_gpu_aware);
bool hpcr_device_runtime_is_loaded(void);
bool hpcr_device_query(const void *a, const void *b);

/* Watching for a runtime that loads late costs about 25 ns, which machines with no GPU are spared.
 */
static inline bool hpcr_either_may_be_on_device(const void *a, const void *b) {
  return HPCR_UNLIKELY(hpcr_devices_possible) && hpcr_device_query(a, b);
}

#endif
