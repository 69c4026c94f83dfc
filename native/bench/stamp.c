#include "bench/stamp.h"

#include <string.h>

#include "base/bits.h"

/* Odd, so that words never repeat, and with no zero byte, so that neighbours differ throughout. */
static const uint64_t STEP = UINT64_C(0xd1342543de82ef95);

static uint64_t stir(uint64_t state, uint64_t value) {
  state = hpcr_scatter(state + value + 1, 64);
  return state ^ (state >> 32);
}

uint64_t stamp_of(unsigned generation, int owner, int block) {
  return stir(stir(stir(0, generation), (uint64_t)owner), (uint64_t)block);
}

void stamp_write(uint64_t stamp, char *block, size_t bytes) {
  size_t at = 0;
  for (; at + sizeof stamp <= bytes; at += sizeof stamp, stamp += STEP)
    memcpy(block + at, &stamp, sizeof stamp);
  memcpy(block + at, &stamp, bytes - at);
}

size_t stamp_first_error(uint64_t stamp, const char *block, size_t bytes) {
  size_t at = 0;
  for (; at + sizeof stamp <= bytes; at += sizeof stamp, stamp += STEP) {
    if (memcmp(block + at, &stamp, sizeof stamp) != 0) break;
  }
  char expected[sizeof stamp];
  memcpy(expected, &stamp, sizeof stamp);
  while (at < bytes && block[at] == expected[at % sizeof stamp]) at++;
  return at;
}
