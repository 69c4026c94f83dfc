/* Where two NaNs meet in a sum or product, which one is kept depends on the instructions that the
 * compiler chose, and so on the kernel and on where a message was cut. */
#ifndef HPCR_COLL_DATA_NANS_H
#define HPCR_COLL_DATA_NANS_H

#include <mpi.h>
#include <stddef.h>

/* Gives all NaNs of such a result the same bits. `type` has kernels. */
void hpcr_settle_nans(MPI_Datatype type, MPI_Op op, char *result, size_t bytes);

#endif
