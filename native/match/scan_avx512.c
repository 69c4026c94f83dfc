/* With HPCR_SIMDE, tests run this same source on any processor. */
#ifdef HPCR_SIMDE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#else
#include <immintrin.h>
#endif

#include "match/scan_loop.h"

HPCR_INLINE __m512i differing(__m512i fields, int32_t value) {
  return _mm512_xor_si512(fields, _mm512_set1_epi32(value));
}

/* Zero where the field is either of the two. */
HPCR_INLINE __m512i exact_misfit(const int32_t *group, int32_t value) {
  const __m512i fields = _mm512_loadu_si512(group);
  return _mm512_min_epu32(differing(fields, value), differing(fields, HPCR_ANY));
}

HPCR_INLINE __m512i masked_misfit(const int32_t *group, int32_t wanted, int32_t cared) {
  return _mm512_and_si512(differing(_mm512_loadu_si512(group), wanted), _mm512_set1_epi32(cared));
}

HPCR_INLINE unsigned both_zero(__m512i a, __m512i b) {
  return _mm512_cmpeq_epi32_mask(_mm512_or_si512(a, b), _mm512_setzero_si512());
}

HPCR_INLINE unsigned fit_exact(const int32_t *tags, const int32_t *sources, hpcr_envelope query) {
  return both_zero(exact_misfit(tags, query.tag), exact_misfit(sources, query.source));
}

HPCR_INLINE unsigned fit_masked(const int32_t *tags, const int32_t *sources, hpcr_envelope wanted,
                                hpcr_envelope cared) {
  return both_zero(masked_misfit(tags, wanted.tag, cared.tag),
                   masked_misfit(sources, wanted.source, cared.source));
}

uint32_t hpcr_scan_avx512(const int32_t *tags, const int32_t *sources, uint32_t from, uint32_t to,
                          hpcr_envelope query) {
  return scan(tags, sources, from, to, query);
}
