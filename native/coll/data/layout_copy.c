#include "coll/data/buffer.h"
#include "coll/data/layout.h"

/* Addresses are integers, because the start may be MPI_BOTTOM and strides negative. */
HPCR_INLINE void copy_run(hpcr_direction way, uintptr_t memory, char *packed, size_t bytes) {
  hpcr_copy(way == HPCR_PACK ? packed : (char *)memory, way == HPCR_PACK ? (char *)memory : packed,
            bytes);
}

HPCR_INLINE void copy_strided(hpcr_direction way, uintptr_t memory, uintptr_t stride, char *packed,
                              size_t bytes, size_t count) {
  for (size_t i = 0; i < count; i++, memory += stride, packed += bytes)
    copy_run(way, memory, packed, bytes);
}

/* All the runs, `count` times along the innermost loop. */
HPCR_INLINE void copy_lists(const hpcr_layout *layout, hpcr_direction way, uintptr_t memory,
                            char *packed, size_t count) {
  const hpcr_run_of_bytes *runs = layout->runs;
  const hpcr_run_of_bytes *end = runs + layout->run_count;
  const uintptr_t stride = (uintptr_t)layout->loops[0].stride;
  if (layout->run_count == 1 && runs->bytes == 8) {
    copy_strided(way, memory + (uintptr_t)runs->offset, stride, packed, 8, count);
  } else if (layout->run_count == 1 && runs->bytes == 4) {
    copy_strided(way, memory + (uintptr_t)runs->offset, stride, packed, 4, count);
  } else {
    for (size_t i = 0; i < count; i++, memory += stride) {
      for (const hpcr_run_of_bytes *run = runs; run < end; packed += run++->bytes)
        copy_run(way, memory + (uintptr_t)run->offset, packed, run->bytes);
    }
  }
}

/* Part of one list, from `within` on. */
HPCR_INLINE void copy_part(const hpcr_layout *layout, hpcr_direction way, uintptr_t memory,
                           size_t within, char *packed, size_t bytes) {
  const hpcr_run_of_bytes *run = layout->runs;
  for (size_t count = layout->run_count; count > 1; count -= count / 2) {
    if (run[count / 2 - 1].end <= within) run += count / 2;
  }
  for (; bytes > 0; run++) {
    const size_t left = run->end - within;
    const size_t piece = hpcr_min(left, bytes);
    copy_run(way, memory + (uintptr_t)run->offset + run->bytes - left, packed, piece);
    packed += piece;
    within += piece;
    bytes -= piece;
  }
}

HPCR_INLINE void copy(const hpcr_layout *layout, hpcr_direction way, const char *start,
                      size_t offset, char *packed, size_t bytes) {
  const hpcr_loop *loops = layout->loops;
  const size_t list = layout->runs[layout->run_count - 1].end;
  size_t indices[HPCR_MOST_LOOPS] = {0};
  size_t within = offset ? offset % list : 0;
  size_t lists_before = offset ? offset / list : 0;
  for (int loop = 0; lists_before > 0; loop++) {
    indices[loop] = lists_before % loops[loop].count;
    lists_before /= loops[loop].count;
  }

  while (bytes > 0) {
    uintptr_t memory = (uintptr_t)start;
    for (int loop = 0; loop < layout->depth; loop++)
      memory += indices[loop] * (uintptr_t)loops[loop].stride;
    size_t moved = hpcr_min(list - within, bytes);
    size_t count = 1;
    if (moved < list) {
      copy_part(layout, way, memory, within, packed, moved);
    } else {
      count = hpcr_min(loops[0].count - indices[0], bytes / list);
      moved = count * list;
      copy_lists(layout, way, memory, packed, count);
    }
    packed += moved;
    bytes -= moved;
    within = 0;
    indices[0] += count;
    for (int loop = 0; indices[loop] == loops[loop].count; loop++) {
      indices[loop] = 0;
      indices[loop + 1]++;
    }
  }
}

void hpcr_layout_copy(const hpcr_layout *layout, hpcr_direction way, const char *start,
                      size_t offset, char *packed, size_t bytes) {
  if (way == HPCR_PACK) {
    copy(layout, HPCR_PACK, start, offset, packed, bytes);
  } else {
    copy(layout, HPCR_UNPACK, start, offset, packed, bytes);
  }
}
