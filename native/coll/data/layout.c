#include "coll/data/layout.h"

#include <stdlib.h>

#include "coll/data/contents.h"
#include "host/host.h"

/* Beyond these, a type is left to the host. Runs that the program listed itself are not limited. */
enum { MOST_RUNS = 1 << 16, MOST_NESTING = 16 };

static bool append(hpcr_layout *layout, ptrdiff_t offset, size_t bytes) {
  const size_t count = layout->run_count;
  if (count > 0 &&
      layout->runs[count - 1].offset + (ptrdiff_t)layout->runs[count - 1].bytes == offset) {
    layout->runs[count - 1].bytes += bytes;
    return true;
  }
  if (count == MOST_RUNS + layout->listed_runs) return false;
  if (count == layout->run_room) {
    layout->run_room = 2 * count + 1;
    layout->runs = hpcr_required(realloc(layout->runs, layout->run_room * sizeof *layout->runs));
  }
  layout->runs[layout->run_count++] = (hpcr_run_of_bytes){offset, bytes, 0};
  return true;
}

static bool repeat(hpcr_layout *layout, MPI_Count count, MPI_Count stride) {
  if (count == 1) return true;
  if (layout->depth == 0 && layout->run_count == 1 && stride == (MPI_Count)layout->runs[0].bytes) {
    layout->runs[0].bytes *= (size_t)count;
    return true;
  }
  if (layout->depth == HPCR_MOST_LOOPS - 1) return false;
  layout->loops[layout->depth++] = (hpcr_loop){(size_t)count, (ptrdiff_t)stride};
  return true;
}

/* The integers are the dimensions, then their sizes, subsizes and starts, then the order. */
static bool repeat_as_subarray(hpcr_layout *layout, const int *integers, MPI_Count stride) {
  const ptrdiff_t dimensions = integers[0];
  const bool is_first_fastest = integers[1 + 3 * dimensions] == MPI_ORDER_FORTRAN;
  for (int i = 0; i < dimensions; i++) {
    const int *size = &integers[1 + (is_first_fastest ? i : dimensions - 1 - i)];
    for (size_t run = 0; run < layout->run_count; run++)
      layout->runs[run].offset += (ptrdiff_t)(size[2 * dimensions] * stride);
    if (!repeat(layout, size[dimensions], stride)) return false;
    stride *= size[0];
  }
  return true;
}

static bool repeat_as_made(hpcr_layout *layout, const hpcr_contents *given) {
  const int *integers = given->integers;
  const MPI_Count extent = layout->extent;
  switch (given->envelope.combiner) {
    case MPI_COMBINER_CONTIGUOUS:
      return repeat(layout, given->envelope.large_counts > 0 ? given->large_counts[0] : integers[0],
                    extent);
    case MPI_COMBINER_VECTOR:
      return repeat(layout, integers[1], extent) &&
             repeat(layout, integers[0], integers[2] * extent);
    case MPI_COMBINER_HVECTOR:
      return repeat(layout, integers[1], extent) &&
             repeat(layout, integers[0], given->addresses[0]);
    case MPI_COMBINER_SUBARRAY:
      return repeat_as_subarray(layout, integers, extent);
    default:
      return given->envelope.combiner == MPI_COMBINER_DUP ||
             given->envelope.combiner == MPI_COMBINER_RESIZED;
  }
}

/* Hosts have readings of their own, such as Open MPI's of a stride of -1 byte, and theirs counts.
 */
static bool spans_as_host_says(const hpcr_layout *layout, MPI_Datatype type) {
  ptrdiff_t lowest = PTRDIFF_MAX;
  ptrdiff_t highest = PTRDIFF_MIN;
  for (size_t i = 0; i < layout->run_count; i++) {
    const ptrdiff_t end = layout->runs[i].offset + (ptrdiff_t)layout->runs[i].bytes;
    if (layout->runs[i].offset < lowest) lowest = layout->runs[i].offset;
    if (end > highest) highest = end;
  }
  for (int i = 0; i < layout->depth; i++) {
    const ptrdiff_t reach = (ptrdiff_t)(layout->loops[i].count - 1) * layout->loops[i].stride;
    *(reach < 0 ? &lowest : &highest) += reach;
  }
  MPI_Count first = 0;
  MPI_Count span = 0;
  hpcr_host.Type_get_true_extent_x(type, &first, &span);
  return lowest == first && highest == first + span;
}

// NOLINTBEGIN(misc-no-recursion): MOST_NESTING and HPCR_MOST_LOOPS bound it
static bool append_unrolled(hpcr_layout *layout, const hpcr_layout *part, int depth,
                            ptrdiff_t offset) {
  bool fits = true;
  for (size_t i = 0; fits && depth == 0 && i < part->run_count; i++)
    fits = append(layout, offset + part->runs[i].offset, part->runs[i].bytes);
  for (size_t i = 0; fits && depth > 0 && i < part->loops[depth - 1].count; i++)
    fits = append_unrolled(layout, part, depth - 1,
                           offset + (ptrdiff_t)i * part->loops[depth - 1].stride);
  return fits;
}

static bool append_block(hpcr_layout *layout, const hpcr_layout *part, int length,
                         ptrdiff_t offset) {
  if (part->depth == 0 && part->run_count == 1 && part->extent == (ptrdiff_t)part->size)
    return length == 0 ||
           append(layout, offset + part->runs[0].offset, (size_t)length * part->size);
  bool fits = true;
  for (int i = 0; fits && part->size > 0 && i < length; i++)
    fits = append_unrolled(layout, part, part->depth, offset + i * part->extent);
  return fits;
}

static bool describe(hpcr_layout *layout, MPI_Datatype type, int nesting);

/* The integers are the number of blocks, one length or each one's, and then any displacements. */
static bool describe_blocks(hpcr_layout *layout, const hpcr_contents *given, int nesting) {
  const int combiner = given->envelope.combiner;
  const int blocks = given->integers[0];
  const int lengths =
      combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK ? 1
                                                                                        : blocks;
  hpcr_layout part = {0};
  layout->listed_runs = (size_t)blocks;
  bool fits = true;
  for (int i = 0; fits && i < blocks; i++) {
    if (i < given->envelope.types) fits = describe(&part, given->types[i], nesting);
    const ptrdiff_t offset = given->envelope.addresses > 0
                                 ? given->addresses[i]
                                 : given->integers[1 + lengths + i] * part.extent;
    fits = fits && append_block(layout, &part, given->integers[1 + i % lengths], offset);
  }
  free(part.runs);
  return fits;
}

static bool describe_derived(hpcr_layout *layout, MPI_Datatype type, hpcr_envelope envelope,
                             int nesting) {
  const int combiner = envelope.combiner;
  /* Of the types made with large counts, only contiguous ones are worth knowing. */
  if (nesting > MOST_NESTING || (envelope.large_counts > 0 && combiner != MPI_COMBINER_CONTIGUOUS))
    return false;
  hpcr_contents given = hpcr_contents_of(type, envelope);
  const bool has_blocks = combiner == MPI_COMBINER_STRUCT || combiner == MPI_COMBINER_INDEXED ||
                          combiner == MPI_COMBINER_HINDEXED ||
                          combiner == MPI_COMBINER_INDEXED_BLOCK ||
                          combiner == MPI_COMBINER_HINDEXED_BLOCK;
  const bool fits =
      has_blocks ? describe_blocks(layout, &given, nesting)
                 : describe(layout, given.types[0], nesting) && repeat_as_made(layout, &given);
  hpcr_contents_free(&given);
  return fits;
}

/* One element. False if only the host can walk it; the size and extent are set either way. */
static bool describe(hpcr_layout *layout, MPI_Datatype type, int nesting) {
  MPI_Count size = 0;
  MPI_Count lowest = 0;
  MPI_Count extent = 0;
  hpcr_host.Type_size_x(type, &size);
  hpcr_host.Type_get_extent_x(type, &lowest, &extent);
  const hpcr_envelope envelope = hpcr_envelope_of(type);
  layout->run_count = 0;
  layout->depth = 0;
  const bool fits = size == 0 || (hpcr_is_predefined(envelope)
                                      ? size == extent && append(layout, 0, (size_t)size)
                                      : describe_derived(layout, type, envelope, nesting + 1));
  layout->size = (size_t)size;
  layout->extent = (ptrdiff_t)extent;
  return fits && (size == 0 || spans_as_host_says(layout, type));
}
// NOLINTEND(misc-no-recursion)

hpcr_layout *hpcr_layout_new(MPI_Datatype type) {
  hpcr_layout *layout = hpcr_required(calloc(1, sizeof *layout));
  if (!describe(layout, type, 0)) {
    free(layout->runs);
    *layout = (hpcr_layout){.size = layout->size, .extent = layout->extent};
  }
  for (size_t i = 0, end = 0; i < layout->run_count; i++)
    layout->runs[i].end = end += layout->runs[i].bytes;
  layout->loops[layout->depth++] = (hpcr_loop){SIZE_MAX, layout->extent};
  return layout;
}

void hpcr_layout_free(hpcr_layout *layout) {
  free(layout->runs);
  free(layout);
}
