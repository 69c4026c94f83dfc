/* The allreduce algorithms. Each combines the ranks' inputs in rank order, so
 * all give the same bits as one another and on every rank.
 *
 * Each opens with a meeting that carries `note`, and writes no output before it. If the notes
 * differ, a rank has declined the call: the algorithm returns false and all go to the host. */
#ifndef HPCR_COLL_ALGORITHMS_H
#define HPCR_COLL_ALGORITHMS_H

#include "coll/kernels/kernels.h"
#include "coll/team.h"

/* Messages are cut at multiples of a cache line, which every element's size divides. */
typedef struct {
  const char *in; /* equal to `out` for MPI_IN_PLACE */
  char *out;
  size_t bytes;
  hpcr_reduce_fn reduce;
  uint16_t note;
} hpcr_reduction;

extern hpcr_kernels hpcr_kernel_table;

/* The algorithm for tiny messages is inline, in allreduce_tiny.h. */

/* Every rank reduces all of every input. One meeting a chunk. */
bool hpcr_allreduce_whole(hpcr_team *team, const hpcr_reduction *call);

/* Every rank reduces one slice and collects the others. Two meetings a chunk. */
bool hpcr_allreduce_slices(hpcr_team *team, const hpcr_reduction *call);

/* As slices, but reading the peers' own buffers. Needs `team->single_copy == HPCR_ALLOWED`. */
bool hpcr_allreduce_single_copy(hpcr_team *team, const hpcr_reduction *call);

typedef struct {
  size_t offset;
  size_t bytes;
} hpcr_span;

/* Slices are equal multiples of a cache line, so the last ones may be short or empty. */
static inline size_t hpcr_slice_width(size_t bytes, int size) {
  return hpcr_align_up(hpcr_divide_up(bytes, (size_t)size), HPCR_CACHE_LINE);
}

static inline hpcr_span hpcr_slice_of(int owner, size_t width, size_t bytes) {
  size_t offset = hpcr_min((size_t)owner * width, bytes);
  return (hpcr_span){offset, hpcr_min(width, bytes - offset)};
}

/* A peer's read can take the staged copy out of this core's cache, so the input itself is better,
 * unless the first partial result overwrites it before its turn. */
static inline const void *hpcr_own_operand(const hpcr_team *team, const hpcr_reduction *call,
                                           const void *input, const void *staged) {
  return call->in == call->out && team->exchange.rank > 1 ? staged : input;
}

HPCR_INLINE void hpcr_reduce_pair(const hpcr_reduction *call, int rank, void *out, const void *mine,
                                  const void *theirs, size_t bytes) {
  call->reduce(out, rank == 0 ? mine : theirs, rank == 0 ? theirs : mine, bytes);
}

/* Visiting peers from the next rank on spreads the readers over the writers. */
static inline int hpcr_next_rank(int rank, int size) { return rank + 1 == size ? 0 : rank + 1; }

#endif
