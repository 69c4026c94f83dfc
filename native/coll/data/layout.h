/* A datatype as nested loops around a list of runs of bytes. Any window of such a type is copied
 * directly, where the host packs only whole elements and often more slowly. */
#ifndef HPCR_COLL_DATA_LAYOUT_H
#define HPCR_COLL_DATA_LAYOUT_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

enum { HPCR_MOST_LOOPS = 8 };

typedef struct {
  ptrdiff_t offset;
  size_t bytes;
  size_t end; /* in the message, from the first run's start */
} hpcr_run_of_bytes;

typedef struct {
  size_t count;
  ptrdiff_t stride;
} hpcr_loop;

typedef struct {
  size_t size; /* of an element in the message */
  ptrdiff_t extent;
  hpcr_run_of_bytes *runs;
  size_t run_count; /* 0 if only the host can walk the type */
  size_t run_room;  /* these two serve while it is being made */
  size_t listed_runs;
  int depth;
  hpcr_loop
      loops[HPCR_MOST_LOOPS]; /* innermost first; the last is over the elements, without end */
} hpcr_layout;

/* Of a valid type. Ends the job if memory has run out. */
hpcr_layout *hpcr_layout_new(MPI_Datatype type);
void hpcr_layout_free(hpcr_layout *layout);

/* Whether the type's bytes lie in memory as they do in a message. */
static inline bool hpcr_layout_is_plain(const hpcr_layout *layout) {
  return layout->run_count == 1 && layout->depth == 1 && layout->runs[0].offset == 0 &&
         layout->extent == (ptrdiff_t)layout->size;
}

typedef enum { HPCR_PACK, HPCR_UNPACK } hpcr_direction;

/* Copies between `packed` and the message bytes from `offset` on. The layout has runs. */
void hpcr_layout_copy(const hpcr_layout *layout, hpcr_direction way, const char *start,
                      size_t offset, char *packed, size_t bytes);

#endif
