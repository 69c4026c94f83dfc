#include "coll/data/buffer.h"

hpcr_kernels hpcr_kernel_table;

void hpcr_buffer_repack(const hpcr_buffer *to, int to_block, const hpcr_buffer *from,
                        int from_block, size_t offset, size_t bytes) {
  if (!to->packer) {
    hpcr_buffer_read(from, from_block, offset, hpcr_block_start(to, to_block) + offset, bytes);
    return;
  }
  char packed[8 * HPCR_KIB];
  for (size_t at = offset; at < offset + bytes; at += sizeof packed) {
    const size_t piece = hpcr_min(sizeof packed, offset + bytes - at);
    hpcr_buffer_read(from, from_block, at, packed, piece);
    hpcr_buffer_write(to, to_block, at, packed, piece);
  }
}

void hpcr_buffer_discard(hpcr_buffer *buffer) {
  static hpcr_packer sink;
  buffer->packer = &sink;
}
