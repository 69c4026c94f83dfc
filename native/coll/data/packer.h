/* The bytes of a message, in any window, for memory that is not plain: derived datatypes,
 * types with gaps, and GPU memory. */
#ifndef HPCR_COLL_DATA_PACKER_H
#define HPCR_COLL_DATA_PACKER_H

#include "coll/data/layout.h"

/* The host packs whole elements only, so one that a window cuts is kept here meanwhile. */
typedef struct {
  char *bytes;
  size_t element;
} hpcr_cut_element;

typedef struct {
  MPI_Datatype type;
  size_t size; /* of an element in the message; 0 makes a packer that drops what is written */
  ptrdiff_t extent;
  int blocks;
  hpcr_cut_element *cut;     /* one for each block; NULL until one is needed */
  const hpcr_layout *layout; /* NULL if the host must pack */
} hpcr_packer;

/* A window of the block that starts at `start`. */
typedef struct {
  int block;
  char *start;
  size_t offset;
  size_t bytes;
} hpcr_window;

void hpcr_pack(hpcr_packer *packer, hpcr_window window, char *to);

/* A block's windows come in order, and without gaps. */
void hpcr_unpack(hpcr_packer *packer, hpcr_window window, const char *from);

void hpcr_packer_close(hpcr_packer *packer);

#endif
