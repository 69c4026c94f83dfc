#include "match/scan.h"

#include <string.h>

#include "base/bits.h"
#include "base/cpu.h"

/* Best first. */
static const hpcr_scan_kernel kernels[] = {
#ifdef __x86_64__
    {"avx512", hpcr_cpu_has_avx512, hpcr_scan_avx512, 64},
    {"avx2", hpcr_cpu_has_avx2, hpcr_scan_avx2, 64},
#endif
    {"portable", NULL, hpcr_scan_portable, 32},
};

const hpcr_scan_kernel *hpcr_scan_kernel_named(const char *name) {
  for (size_t i = 0; i < HPCR_LENGTH(kernels); i++) {
    if (name && strcmp(name, kernels[i].name) != 0) continue;
    if (!kernels[i].is_supported || kernels[i].is_supported()) return &kernels[i];
  }
  return NULL;
}
