/* Reducing one operand from each rank of a node, in an order that depends only on their number. */
#ifndef HPCR_COLL_NODE_FOLD_H
#define HPCR_COLL_NODE_FOLD_H

#include "coll/call.h"
#include "coll/node/node.h"

void hpcr_fold_in_pieces(const hpcr_node *node, hpcr_reduce_fn reduce, char *out, size_t bytes);

/* Reduces `node->operands` into `out`, which may be this rank's operand. */
HPCR_INLINE void hpcr_fold(const hpcr_node *node, hpcr_reduce_fn reduce, char *out, size_t bytes) {
  const int rank = node->exchange.rank;
  const int size = node->exchange.size;
  if (size > 2 && (node->folds_as_tree || (rank > 1 && out == node->operands[rank]))) {
    hpcr_fold_in_pieces(node, reduce, out, bytes);
    return;
  }
  reduce(out, node->operands[0], node->operands[1], bytes);
  for (int next = 2; next < size; next++) reduce(out, out, node->operands[next], bytes);
}

HPCR_INLINE void hpcr_reduce_pair(const hpcr_call *call, int rank, void *out, const void *mine,
                                  const void *theirs, size_t bytes) {
  call->reduce(out, rank == 0 ? mine : theirs, rank == 0 ? theirs : mine, bytes);
}

#endif
