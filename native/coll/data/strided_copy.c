#include "coll/data/buffer.h"
#include "coll/data/strides.h"

/* By integers, because the start may be MPI_BOTTOM and strides negative. */
#define COPY_RUNS(copy, bytes)                                             \
  for (size_t i = 0; i < count; i++, to += to_stride, from += from_stride) \
  copy((char *)to, (const char *)from, bytes)

static void copy_runs(uintptr_t to, uintptr_t to_stride, uintptr_t from, uintptr_t from_stride,
                      size_t run, size_t count) {
  if (run == 4) {
    COPY_RUNS(memcpy, 4);
  } else if (run == 8) {
    COPY_RUNS(memcpy, 8);
  } else if (run == 16) {
    COPY_RUNS(memcpy, 16);
  } else {
    COPY_RUNS(hpcr_copy, run);
  }
}

void hpcr_move_strided(const hpcr_strides *strides, hpcr_direction way, const char *start,
                       size_t offset, char *packed, size_t bytes) {
  const size_t run = strides->run;
  const uintptr_t stride = (uintptr_t)strides->loops[0].stride;
  size_t indices[HPCR_MOST_LOOPS] = {0};
  size_t within = offset % run;
  for (size_t rest = offset / run, loop = 0; rest > 0; rest /= strides->loops[loop++].count)
    indices[loop] = rest % strides->loops[loop].count;

  while (bytes > 0) {
    uintptr_t memory = (uintptr_t)start + (uintptr_t)strides->first + within;
    for (int loop = 0; loop < strides->depth; loop++)
      memory += indices[loop] * (uintptr_t)strides->loops[loop].stride;
    const size_t piece = hpcr_min(run - within, bytes);
    const size_t left = strides->loops[0].count - indices[0];
    const size_t count = piece < run ? 1 : hpcr_min(left, bytes / run);
    if (way == HPCR_PACK) {
      copy_runs((uintptr_t)packed, piece, memory, stride, piece, count);
    } else {
      copy_runs(memory, stride, (uintptr_t)packed, piece, piece, count);
    }
    packed += piece * count;
    bytes -= piece * count;
    within = 0;
    indices[0] += count;
    for (int loop = 0; indices[loop] == strides->loops[loop].count; indices[++loop]++)
      indices[loop] = 0;
  }
}
