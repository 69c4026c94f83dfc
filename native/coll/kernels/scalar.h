/* What each op does to one element, shared by the portable kernels and the vector kernels' tails.
 */
#ifndef HPCR_COLL_KERNELS_SCALAR_H
#define HPCR_COLL_KERNELS_SCALAR_H

#include <stdint.h>
#include <string.h>

#include "coll/kernels/kernels.h"

#define SCALAR_SUM(a, b) ((a) + (b))
#define SCALAR_PROD(a, b) ((a) * (b))
/* Without the 1U, 16-bit operands would be promoted to int and could overflow. */
#define SCALAR_WRAPPING_PROD(a, b) (1U * (a) * (b))
#define SCALAR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SCALAR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SCALAR_LAND(a, b) (((a) != 0) & ((b) != 0))
#define SCALAR_LOR(a, b) (((a) | (b)) != 0)
#define SCALAR_LXOR(a, b) (((a) != 0) ^ ((b) != 0))
#define SCALAR_BAND(a, b) ((a) & (b))
#define SCALAR_BOR(a, b) ((a) | (b))
#define SCALAR_BXOR(a, b) ((a) ^ (b))

/* Within a kernel: reduces the element at byte offset `at`. memcpy allows any alignment. */
#define REDUCE_ELEMENT(type, scalar_op, at)             \
  do {                                                  \
    type x;                                             \
    type y;                                             \
    memcpy(&x, (const char *)a + (at), sizeof x);       \
    memcpy(&y, (const char *)b + (at), sizeof y);       \
    type result = (type)scalar_op(x, y);                \
    memcpy((char *)out + (at), &result, sizeof result); \
  } while (0)

/* For ops that do the same to signed and unsigned integers. */
static inline void set_for_both_signs(hpcr_kernels *table, hpcr_kind signed_kind, hpcr_op op,
                                      hpcr_reduce_fn kernel) {
  table->reduce[signed_kind][op] = kernel;
  table->reduce[signed_kind - HPCR_I8 + HPCR_U8][op] = kernel;
}

#endif
