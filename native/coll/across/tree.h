/* Reductions along a binomial tree over the ranks, by the host's point-to-point messages. The order
 * of operands depends on the number of ranks alone, and is that of coll/node/fold.c as a tree. */
#ifndef HPCR_COLL_ACROSS_TREE_H
#define HPCR_COLL_ACROSS_TREE_H

#include "base/collectives.h"
#include "coll/call.h"

/* `comm` is private. Takes any op and type that the host does. */
void hpcr_run_tree(MPI_Comm comm, size_t segment_bytes, hpcr_collective collective,
                   const hpcr_call *call);

#endif
