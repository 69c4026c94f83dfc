/* Message sizes, most of them next to one at which an algorithm changes its ways. */
#ifndef HPCR_TEST_DIFFERENTIAL_SIZES_H
#define HPCR_TEST_DIFFERENTIAL_SIZES_H

#include "test/differential/dice.h"

/* The number of atoms in a block, of which a buffer holds `blocks`. */
int sizes_roll(dice *all, int atom_bytes, int blocks, bool is_small);

/* For an allgatherv: multiples of `unit`, of which at least one is `largest`. */
void sizes_roll_uneven(dice *all, int largest, int unit, int *atoms, int ranks);

#endif
