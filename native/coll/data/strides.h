/* Derived datatypes that are nested loops around one run of bytes: contiguous, vector, resized and
 * subarray types. Any window of these is copied directly, where the host packs only whole elements.
 */
#ifndef HPCR_COLL_DATA_STRIDES_H
#define HPCR_COLL_DATA_STRIDES_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

enum { HPCR_MOST_LOOPS = 6 };

typedef struct {
  ptrdiff_t first; /* from the element's address to its first run */
  size_t run;
  int depth;
  struct {
    size_t count;
    ptrdiff_t stride;
  } loops[HPCR_MOST_LOOPS]; /* innermost first */
} hpcr_strides;

/* Describes any number of elements of a valid type whose size is not 0. False if it has another
 * shape. A depth of 0 means plain memory. */
bool hpcr_find_strides(MPI_Datatype type, hpcr_strides *strides);

typedef enum { HPCR_PACK, HPCR_UNPACK } hpcr_direction;

/* Copies between `packed` and the message bytes from `offset` on. The depth is not 0. */
void hpcr_move_strided(const hpcr_strides *strides, hpcr_direction way, const char *start,
                       size_t offset, char *packed, size_t bytes);

#endif
