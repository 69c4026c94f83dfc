/* The steps inside a node: collectives on plain memory, chosen by the node's rules. */
#ifndef HPCR_COLL_ACROSS_STEPS_H
#define HPCR_COLL_ACROSS_STEPS_H

#include "coll/across/pipeline.h"

/* The root of these three is the leader. `bytes` is one rank's block. */
void hpcr_step_gather(const hpcr_trip *trip, const char *in, char *out, size_t bytes);
void hpcr_step_scatter(const hpcr_trip *trip, const char *in, char *out, size_t bytes);
void hpcr_step_reduce(const hpcr_trip *trip, const char *in, char *out, size_t bytes);

void hpcr_step_bcast(const hpcr_trip *trip, int root, char *data, size_t bytes);

/* On the root's node, moves `data` between the root and the leader if they are two ranks. */
void hpcr_step_to_leader(const hpcr_trip *trip, char *data, size_t bytes);
void hpcr_step_to_root(const hpcr_trip *trip, char *data, size_t bytes);

/* Each rank has one of `slices`, of which the first is the largest. */
void hpcr_step_reduce_slices(const hpcr_trip *trip, const hpcr_uneven *slices, const char *in,
                             char *out);
void hpcr_step_share_slices(const hpcr_trip *trip, const hpcr_uneven *slices, char *data);

#endif
