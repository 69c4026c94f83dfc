/* Seeded choices. */
#ifndef HPCR_TEST_DIFFERENTIAL_DICE_H
#define HPCR_TEST_DIFFERENTIAL_DICE_H

#include <stdbool.h>

#include "base/bits.h"

typedef struct {
  uint64_t state;
} dice;

/* Every rank of a communicator rolls `all` in step, for what they must agree on. */
typedef struct {
  dice all;
  dice own;
} chance;

static inline dice dice_for(uint64_t seed, uint64_t stream) {
  return (dice){hpcr_scatter(hpcr_scatter(seed + 1, 61) ^ hpcr_scatter(stream + 1, 47), 64) | 1};
}

/* From 0 to `sides` - 1. */
static inline int roll(dice *from, size_t sides) {
  return (int)(hpcr_scatter(hpcr_next_random(&from->state), 32) * sides >> 32);
}

static inline bool one_in(dice *from, size_t sides) { return roll(from, sides) == 0; }

#define PICK(from, array) ((array)[roll(from, HPCR_LENGTH(array))])

/* Any divisor of `number`; 0 has the small ones. */
static inline int roll_divisor(dice *from, int number) {
  int divisor = 1 + roll(from, 12);
  while (number % divisor) divisor--;
  return number && one_in(from, 3) ? number / divisor : divisor;
}

/* Fills `order` with 0 to `count` - 1. */
static inline void roll_order(dice *from, int *order, int count) {
  for (int i = 0; i < count; i++) order[i] = i;
  for (int i = 1; i < count; i++) {
    const int other = roll(from, (size_t)i + 1);
    order[i] = order[other];
    order[other] = i;
  }
}

#endif
