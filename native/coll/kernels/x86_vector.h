/* The kernels that AVX2 and AVX-512 have in common, written once for either width. The including
 * file defines VECTOR_BYTES, V(name) for an intrinsic, and
 * V_BITS(name) for one whose name ends in the width. */
#ifndef HPCR_COLL_KERNELS_X86_VECTOR_H
#define HPCR_COLL_KERNELS_X86_VECTOR_H

#include "coll/kernels/scalar.h"

#define LOAD_BITS(base, at) V_BITS(loadu)((const void *)((const char *)(base) + (at)))
#define STORE_BITS(base, at, value) V_BITS(storeu)((void *)((char *)(base) + (at)), value)
#define LOAD_PS(base, at) V(loadu_ps)((const void *)((const char *)(base) + (at)))
#define STORE_PS(base, at, value) V(storeu_ps)((void *)((char *)(base) + (at)), value)
#define LOAD_PD(base, at) V(loadu_pd)((const void *)((const char *)(base) + (at)))
#define STORE_PD(base, at, value) V(storeu_pd)((void *)((char *)(base) + (at)), value)

/* Unrolled by hand: -funroll-loops adds a dispatch that short messages pay for. */
#define BLOCK_BYTES ((size_t)4 * VECTOR_BYTES)
#define FOR_EACH_VECTOR(statement)     \
  for (; at + BLOCK_BYTES <= bytes;) { \
    statement, at += VECTOR_BYTES;     \
    statement, at += VECTOR_BYTES;     \
    statement, at += VECTOR_BYTES;     \
    statement, at += VECTOR_BYTES;     \
  }                                    \
  for (; at + VECTOR_BYTES <= bytes; at += VECTOR_BYTES) statement

#define KERNEL(name, type, lanes, vector_op, scalar_op)                                           \
  static void name(void *out, const void *a, const void *b, size_t bytes) {                       \
    size_t at = 0;                                                                                \
    FOR_EACH_VECTOR(STORE_##lanes(out, at, vector_op(LOAD_##lanes(a, at), LOAD_##lanes(b, at)))); \
    for (; at < bytes; at += sizeof(type)) REDUCE_ELEMENT(type, scalar_op, at);                   \
  }

#define EXTREMA_KERNELS(bits)                                             \
  KERNEL(max_i##bits, int##bits##_t, BITS, V(max_epi##bits), SCALAR_MAX)  \
  KERNEL(min_i##bits, int##bits##_t, BITS, V(min_epi##bits), SCALAR_MIN)  \
  KERNEL(max_u##bits, uint##bits##_t, BITS, V(max_epu##bits), SCALAR_MAX) \
  KERNEL(min_u##bits, uint##bits##_t, BITS, V(min_epu##bits), SCALAR_MIN)

#define SET_EXTREMA_KERNELS(bits)                      \
  table->reduce[HPCR_I##bits][HPCR_MAX] = max_i##bits; \
  table->reduce[HPCR_I##bits][HPCR_MIN] = min_i##bits; \
  table->reduce[HPCR_U##bits][HPCR_MAX] = max_u##bits; \
  table->reduce[HPCR_U##bits][HPCR_MIN] = min_u##bits

// clang-format off
KERNEL(sum_8, uint8_t, BITS, V(add_epi8), SCALAR_SUM)
KERNEL(sum_16, uint16_t, BITS, V(add_epi16), SCALAR_SUM)
KERNEL(sum_32, uint32_t, BITS, V(add_epi32), SCALAR_SUM)
KERNEL(sum_64, uint64_t, BITS, V(add_epi64), SCALAR_SUM)
KERNEL(prod_16, uint16_t, BITS, V(mullo_epi16), SCALAR_WRAPPING_PROD)
KERNEL(prod_32, uint32_t, BITS, V(mullo_epi32), SCALAR_WRAPPING_PROD)
KERNEL(band, uint8_t, BITS, V_BITS(and), SCALAR_BAND)
KERNEL(bor, uint8_t, BITS, V_BITS(or), SCALAR_BOR)
KERNEL(bxor, uint8_t, BITS, V_BITS(xor), SCALAR_BXOR)
EXTREMA_KERNELS(8)
EXTREMA_KERNELS(16)
EXTREMA_KERNELS(32)
KERNEL(sum_f32, float, PS, V(add_ps), SCALAR_SUM)
KERNEL(prod_f32, float, PS, V(mul_ps), SCALAR_PROD)
KERNEL(max_f32, float, PS, V(max_ps), SCALAR_MAX)
KERNEL(min_f32, float, PS, V(min_ps), SCALAR_MIN)
KERNEL(sum_f64, double, PD, V(add_pd), SCALAR_SUM)
KERNEL(prod_f64, double, PD, V(mul_pd), SCALAR_PROD)
KERNEL(max_f64, double, PD, V(max_pd), SCALAR_MAX)
KERNEL(min_f64, double, PD, V(min_pd), SCALAR_MIN)

/* Not memcpy: its `rep movsb` is several times slower on AMD Zen at some relative alignments. */
static void copy(void *to, const void *from, size_t bytes) {
  // clang-format on
  if (bytes < VECTOR_BYTES) {
    memcpy(to, from, bytes);
    return;
  }
  size_t at = 0;
  FOR_EACH_VECTOR(STORE_BITS(to, at, LOAD_BITS(from, at)));
  if (at < bytes) STORE_BITS(to, bytes - VECTOR_BYTES, LOAD_BITS(from, bytes - VECTOR_BYTES));
}

/* Only whole lines are streamed, since part of one costs a read from memory. */
static void stream(void *to, const void *from, size_t bytes) {
  enum { LINE = 64 };
  const size_t head = -(uintptr_t)to % LINE;
  size_t at = head < bytes ? head : bytes;
  copy(to, from, at);
  for (; at + LINE <= bytes; at += LINE) {
    const char *line = (const char *)from + at;
    _mm256_stream_si256((void *)((char *)to + at), _mm256_loadu_si256((const void *)line));
    _mm256_stream_si256((void *)((char *)to + at + LINE / 2),
                        _mm256_loadu_si256((const void *)(line + LINE / 2)));
  }
  copy((char *)to + at, (const char *)from + at, bytes - at);
  _mm_sfence();
}

static void set_common_kernels(hpcr_kernels *table) {
  table->copy = copy;
  table->stream = stream;
  set_for_both_signs(table, HPCR_I8, HPCR_SUM, sum_8);
  set_for_both_signs(table, HPCR_I16, HPCR_SUM, sum_16);
  set_for_both_signs(table, HPCR_I32, HPCR_SUM, sum_32);
  set_for_both_signs(table, HPCR_I64, HPCR_SUM, sum_64);
  set_for_both_signs(table, HPCR_I16, HPCR_PROD, prod_16);
  set_for_both_signs(table, HPCR_I32, HPCR_PROD, prod_32);
  for (hpcr_kind kind = HPCR_I8; kind <= HPCR_I128; kind++) {
    set_for_both_signs(table, kind, HPCR_BAND, band);
    set_for_both_signs(table, kind, HPCR_BOR, bor);
    set_for_both_signs(table, kind, HPCR_BXOR, bxor);
  }
  SET_EXTREMA_KERNELS(8);
  SET_EXTREMA_KERNELS(16);
  SET_EXTREMA_KERNELS(32);
  table->reduce[HPCR_F32][HPCR_SUM] = table->reduce[HPCR_COMPLEX_F32][HPCR_SUM] = sum_f32;
  table->reduce[HPCR_F32][HPCR_PROD] = prod_f32;
  table->reduce[HPCR_F32][HPCR_MAX] = max_f32;
  table->reduce[HPCR_F32][HPCR_MIN] = min_f32;
  table->reduce[HPCR_F64][HPCR_SUM] = table->reduce[HPCR_COMPLEX_F64][HPCR_SUM] = sum_f64;
  table->reduce[HPCR_F64][HPCR_PROD] = prod_f64;
  table->reduce[HPCR_F64][HPCR_MAX] = max_f64;
  table->reduce[HPCR_F64][HPCR_MIN] = min_f64;
}

#endif
