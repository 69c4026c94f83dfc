#include "coll/kernels/kernels.h"

#include <string.h>

#include "base/bits.h"
#include "base/cpu.h"

/* Best first. */
static const struct {
  const char *name;
  bool (*is_supported)(void);
  void (*override)(hpcr_kernels *table);
} implementations[] = {
#ifdef __x86_64__
    {"avx512", hpcr_cpu_has_avx512, hpcr_kernels_avx512},
    {"avx2", hpcr_cpu_has_avx2, hpcr_kernels_avx2},
#endif
    {"portable", NULL, NULL},
};

bool hpcr_kernels_choose(hpcr_kernels *table, const char *name) {
  hpcr_kernels_portable(table);
  for (size_t i = 0; i < HPCR_LENGTH(implementations); i++) {
    if (name && strcmp(name, implementations[i].name) != 0) continue;
    if (implementations[i].is_supported && !implementations[i].is_supported()) continue;
    if (implementations[i].override) implementations[i].override(table);
    return true;
  }
  return false;
}
