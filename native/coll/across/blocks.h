/* A round's windows of all ranks' blocks, end to end and node by node, as leaders exchange them. */
#ifndef HPCR_COLL_ACROSS_BLOCKS_H
#define HPCR_COLL_ACROSS_BLOCKS_H

#include "coll/across/steps.h"

void hpcr_plan_block_windows(hpcr_trip *trip);

/* The program's own memory if the windows lie in it just so, and otherwise `scratch`. */
char *hpcr_windows_in(const hpcr_trip *trip, const hpcr_buffer *buffer, const hpcr_round *round,
                      char *scratch);

/* These do nothing if `windows` is the program's own memory. */
void hpcr_read_windows(const hpcr_trip *trip, const hpcr_round *round, char *windows);
void hpcr_write_windows(const hpcr_trip *trip, const hpcr_round *round, const char *windows);

/* Sets the round's counts and offsets to `each` for every rank of a node. Returns whether nodes are
 * equal, so that the host's forms without counts will do: they have better algorithms. */
bool hpcr_count_by_node(const hpcr_trip *trip, hpcr_round *round, size_t each);

#endif
