#include "coll/data/packer.h"

#include <stdlib.h>
#include <string.h>

#include "host/host.h"

enum { GIB = 1 << 30, TAGS = 32768 };

static MPI_Datatype packed_type(size_t bytes) {
  MPI_Datatype parts[2] = {MPI_DATATYPE_NULL, MPI_PACKED};
  MPI_Datatype whole = MPI_DATATYPE_NULL;
  hpcr_host.Type_contiguous(GIB, MPI_PACKED, &parts[0]);
  hpcr_host.Type_create_struct(2, (int[]){(int)(bytes / GIB), (int)(bytes % GIB)},
                               (MPI_Aint[]){0, (MPI_Aint)(bytes - bytes % GIB)}, parts, &whole);
  hpcr_host.Type_commit(&whole);
  hpcr_host.Type_free(&parts[0]);
  return whole;
}

/* For what MPI_Pack refuses: 2 GiB or more, and on some hosts MPI_BOTTOM. */
static void convert_by_message(const hpcr_packer *packer, hpcr_direction way, void *memory,
                               int count, char *packed) {
  static _Atomic unsigned messages;
  const int tag = (int)(messages++ % TAGS); /* other threads may be doing the same */
  MPI_Datatype stream = packed_type((size_t)count * packer->size);
  const int status =
      way == HPCR_PACK ? hpcr_host.Sendrecv(memory, count, packer->type, 0, tag, packed, 1, stream,
                                            0, tag, hpcr_private_self, MPI_STATUS_IGNORE)
                       : hpcr_host.Sendrecv(packed, 1, stream, 0, tag, memory, count, packer->type,
                                            0, tag, hpcr_private_self, MPI_STATUS_IGNORE);
  hpcr_host.Type_free(&stream);
  if (status != MPI_SUCCESS) hpcr_host_fail("the MPI could not pack a collective's datatype");
}

static void convert(const hpcr_packer *packer, hpcr_direction way, const hpcr_window *window,
                    size_t element, size_t count, char *packed) {
  void *memory = (void *)((uintptr_t)window->start + element * (uintptr_t)packer->extent);
  const size_t bytes = count * packer->size;
  int position = 0;
  if (bytes <= GIB) {
    const int status = way == HPCR_PACK
                           ? hpcr_host.Pack(memory, (int)count, packer->type, packed, (int)bytes,
                                            &position, hpcr_private_self)
                           : hpcr_host.Unpack(packed, (int)bytes, &position, memory, (int)count,
                                              packer->type, hpcr_private_self);
    if (status == MPI_SUCCESS && (size_t)position == bytes) return;
  }
  convert_by_message(packer, way, memory, (int)count, packed);
}

/* Returns how many bytes it moved. */
static size_t move_cut_element(hpcr_packer *packer, hpcr_direction way, const hpcr_window *window,
                               char *packed) {
  const size_t element = window->offset / packer->size;
  const size_t within = window->offset % packer->size;
  const size_t bytes = hpcr_min(window->bytes, packer->size - within);
  if (!packer->cut)
    packer->cut = hpcr_required(calloc((size_t)packer->blocks, sizeof *packer->cut));
  hpcr_cut_element *cut = &packer->cut[window->block];
  if (!cut->bytes) *cut = (hpcr_cut_element){hpcr_required(malloc(packer->size)), SIZE_MAX};
  if (way == HPCR_PACK && cut->element != element)
    convert(packer, HPCR_PACK, window, element, 1, cut->bytes);
  cut->element = element;
  memcpy(way == HPCR_PACK ? packed : cut->bytes + within,
         way == HPCR_PACK ? cut->bytes + within : packed, bytes);
  if (within + bytes == packer->size) {
    if (way == HPCR_UNPACK) convert(packer, HPCR_UNPACK, window, element, 1, cut->bytes);
    free(cut->bytes);
    cut->bytes = NULL;
  }
  return bytes;
}

static void move(hpcr_packer *packer, hpcr_direction way, hpcr_window window, char *packed) {
  if (packer->layout) {
    hpcr_layout_copy(packer->layout, way, window.start, window.offset, packed, window.bytes);
    return;
  }
  while (window.bytes > 0 && packer->size > 0) {
    const size_t whole = hpcr_min(window.bytes, hpcr_max(GIB, packer->size)) / packer->size;
    size_t moved = whole * packer->size;
    if (whole > 0 && window.offset % packer->size == 0) {
      convert(packer, way, &window, window.offset / packer->size, whole, packed);
    } else {
      moved = move_cut_element(packer, way, &window, packed);
    }
    packed += moved;
    window.offset += moved;
    window.bytes -= moved;
  }
}

void hpcr_pack(hpcr_packer *packer, hpcr_window window, char *to) {
  move(packer, HPCR_PACK, window, to);
}

void hpcr_unpack(hpcr_packer *packer, hpcr_window window, const char *from) {
  move(packer, HPCR_UNPACK, window, (char *)from);
}

void hpcr_packer_close(hpcr_packer *packer) {
  for (int block = 0; packer->cut && block < packer->blocks; block++)
    free(packer->cut[block].bytes);
  free(packer->cut);
  packer->cut = NULL;
}
