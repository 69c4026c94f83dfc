/* Needs AVX-512 F, BW and DQ. With HPCR_SIMDE, tests run this same source on any processor. */
#ifdef HPCR_SIMDE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#else
#include <immintrin.h>
#endif

#define VECTOR_BYTES 64
#define V(name) _mm512_##name
#define V_BITS(name) _mm512_##name##_si512
#include "coll/kernels/x86_vector.h"

// clang-format off
KERNEL(prod_64, uint64_t, BITS, V(mullo_epi64), SCALAR_WRAPPING_PROD)
EXTREMA_KERNELS(64)

void hpcr_kernels_avx512(hpcr_kernels *table) {
  // clang-format on
  table->name = "avx512";
  set_common_kernels(table);
  set_for_both_signs(table, HPCR_I64, HPCR_PROD, prod_64);
  SET_EXTREMA_KERNELS(64);
}
