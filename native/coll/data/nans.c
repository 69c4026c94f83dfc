#include "coll/data/nans.h"

#include <stdint.h>
#include <string.h>

#include "coll/data/datatypes.h"

/* By integers, so that no floating-point exception is raised. */
#define SETTLE(type, infinity, quiet_nan)                                                        \
  for (size_t at = 0; at < bytes; at += sizeof(type)) {                                          \
    type bits;                                                                                   \
    memcpy(&bits, result + at, sizeof bits);                                                     \
    if (bits << 1 > (type)(infinity) << 1) memcpy(result + at, &(type){quiet_nan}, sizeof bits); \
  }

void hpcr_settle_nans(MPI_Datatype type, MPI_Op op, char *result, size_t bytes) {
  if (op != MPI_SUM && op != MPI_PROD) return;
  const hpcr_datatype *known = hpcr_find_datatype(type);
  const hpcr_kind kind = (known ? known : hpcr_find_f90_datatype(type))->kind;
  if (kind == HPCR_F32 || kind == HPCR_COMPLEX_F32) SETTLE(uint32_t, 0x7f800000, 0x7fc00000)
  if (kind == HPCR_F64 || kind == HPCR_COMPLEX_F64)
    SETTLE(uint64_t, 0x7ff0000000000000, 0x7ff8000000000000)
}
