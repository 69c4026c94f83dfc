/* Reductions one element at a time, written apart from the kernels that they judge. */
#ifndef HPCR_TEST_REFERENCE_H
#define HPCR_TEST_REFERENCE_H

#include <stdint.h>

#include "coll/kernels/kernels.h"

size_t reference_size(hpcr_kind kind);
bool reference_allows(hpcr_kind kind, hpcr_op op);

/* Seeded values: integers of any size with many zeros, and reals whose sums round. */
void reference_fill(hpcr_kind kind, void *values, size_t count, uint64_t seed);

/* total = total op next */
void reference_reduce(hpcr_kind kind, hpcr_op op, void *total, const void *next, size_t count);

#endif
