/* Loops with no branches, which compilers turn into whatever vectors the processor always has. */
#include "match/scan_loop.h"

static const int32_t lane_bits[HPCR_LANES] = {0x1,    0x2,    0x4,    0x8,   0x10,  0x20,
                                              0x40,   0x80,   0x100,  0x200, 0x400, 0x800,
                                              0x1000, 0x2000, 0x4000, 0x8000};

HPCR_INLINE int32_t ones_if_equal(int32_t a, int32_t b) { return -(int32_t)(a == b); }

HPCR_INLINE unsigned fit_exact(const int32_t *tags, const int32_t *sources, hpcr_envelope query) {
  int32_t fitting = 0;
  for (size_t i = 0; i < HPCR_LANES; i++) {
    fitting |= lane_bits[i] &
               (ones_if_equal(tags[i], query.tag) | ones_if_equal(tags[i], HPCR_ANY)) &
               (ones_if_equal(sources[i], query.source) | ones_if_equal(sources[i], HPCR_ANY));
  }
  return (unsigned)fitting;
}

HPCR_INLINE unsigned fit_masked(const int32_t *tags, const int32_t *sources, hpcr_envelope wanted,
                                hpcr_envelope cared) {
  int32_t fitting = 0;
  for (size_t i = 0; i < HPCR_LANES; i++) {
    fitting |= lane_bits[i] & ones_if_equal(tags[i] & cared.tag, wanted.tag) &
               ones_if_equal(sources[i] & cared.source, wanted.source);
  }
  return (unsigned)fitting;
}

uint32_t hpcr_scan_portable(const int32_t *tags, const int32_t *sources, uint32_t from, uint32_t to,
                            hpcr_envelope query) {
  return scan(tags, sources, from, to, query);
}
