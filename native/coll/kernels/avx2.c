#include <immintrin.h>

#define VECTOR_BYTES 32
#define V(name) _mm256_##name
#define V_BITS(name) _mm256_##name##_si256
#include "coll/kernels/x86_vector.h"

void hpcr_kernels_avx2(hpcr_kernels *table) {
  table->name = "avx2";
  set_common_kernels(table);
}
