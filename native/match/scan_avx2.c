#include <immintrin.h>

#include "match/scan_loop.h"

enum { HALF = HPCR_LANES / 2 };

HPCR_INLINE __m256i load(const int32_t *half) { return _mm256_loadu_si256((const __m256i *)half); }

HPCR_INLINE __m256i equal(__m256i fields, int32_t value) {
  return _mm256_cmpeq_epi32(fields, _mm256_set1_epi32(value));
}

HPCR_INLINE __m256i exact_fit(const int32_t *half, int32_t value) {
  return _mm256_or_si256(equal(load(half), value), equal(load(half), HPCR_ANY));
}

HPCR_INLINE __m256i masked_fit(const int32_t *half, int32_t wanted, int32_t cared) {
  return equal(_mm256_and_si256(load(half), _mm256_set1_epi32(cared)), wanted);
}

HPCR_INLINE unsigned both(__m256i a, __m256i b) {
  return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_and_si256(a, b)));
}

HPCR_INLINE unsigned fit_exact(const int32_t *tags, const int32_t *sources, hpcr_envelope query) {
  const unsigned low = both(exact_fit(tags, query.tag), exact_fit(sources, query.source));
  const unsigned high =
      both(exact_fit(tags + HALF, query.tag), exact_fit(sources + HALF, query.source));
  return low | high << HALF;
}

HPCR_INLINE unsigned fit_masked(const int32_t *tags, const int32_t *sources, hpcr_envelope wanted,
                                hpcr_envelope cared) {
  const unsigned low = both(masked_fit(tags, wanted.tag, cared.tag),
                            masked_fit(sources, wanted.source, cared.source));
  const unsigned high = both(masked_fit(tags + HALF, wanted.tag, cared.tag),
                             masked_fit(sources + HALF, wanted.source, cared.source));
  return low | high << HALF;
}

uint32_t hpcr_scan_avx2(const int32_t *tags, const int32_t *sources, uint32_t from, uint32_t to,
                        hpcr_envelope query) {
  return scan(tags, sources, from, to, query);
}
