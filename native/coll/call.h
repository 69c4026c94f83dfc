/* A collective as the algorithms see it: blocks of bytes, the same in size on every rank. */
#ifndef HPCR_COLL_CALL_H
#define HPCR_COLL_CALL_H

#include "coll/data/buffer.h"

typedef struct {
  /* Only those that this rank's part uses are valid. A reduction's are plain memory. */
  hpcr_buffer in;
  hpcr_buffer out;
  size_t bytes; /* of one block, or of the largest where they are uneven */
  int root;
  uint16_t note;     /* equal on ranks that make the same call; 0 declines it */
  bool is_in_place;  /* this rank's own block is where it belongs already */
  bool is_streamed;  /* staging passes the caches by */
  bool is_truncated; /* a message was too long for `out`, which is the program's error */

  hpcr_reduce_fn reduce; /* NULL if only the host can apply the op */
  MPI_Datatype type;
  MPI_Op op;
  size_t element_bytes;
} hpcr_call;

/* Never 0. Ranks that disagree on a call are in error, which the host reports better. */
HPCR_INLINE uint16_t hpcr_note_for(size_t bytes, unsigned detail) {
  return (uint16_t)(hpcr_scatter(bytes << 8 ^ detail, 15) + 1);
}

static inline void hpcr_call_truncate(hpcr_call *call) {
  call->is_truncated = true;
  hpcr_buffer_discard(&call->out);
}

#endif
