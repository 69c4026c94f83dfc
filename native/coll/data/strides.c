#include "coll/data/strides.h"

#include <stdint.h>

#include "coll/data/datatypes.h"

enum { MOST_DIMENSIONS = 8, MOST_INTEGERS = 3 * MOST_DIMENSIONS + 2, MOST_NESTING = 16 };

/* What a type's constructor was given. */
typedef struct {
  int integers[MOST_INTEGERS];
  MPI_Aint addresses[2];
  MPI_Count large_count;
  MPI_Datatype inner;
} contents;

static bool read_contents(MPI_Datatype type, const hpcr_envelope *envelope, contents *given) {
  const int combiner = envelope->combiner;
  const bool is_known = combiner == MPI_COMBINER_DUP || combiner == MPI_COMBINER_RESIZED ||
                        combiner == MPI_COMBINER_VECTOR || combiner == MPI_COMBINER_HVECTOR ||
                        combiner == MPI_COMBINER_SUBARRAY;
  /* Of the types made with large counts, only contiguous ones are worth knowing. */
  if (combiner != MPI_COMBINER_CONTIGUOUS &&
      (!is_known || envelope->large_counts > 0 || envelope->integers > MOST_INTEGERS))
    return false;
#ifdef HPCR_LARGE_COUNTS
  PMPI_Type_get_contents_c(type, envelope->integers, 2, 1, 1, given->integers, given->addresses,
                           &given->large_count, &given->inner);
#else
  PMPI_Type_get_contents(type, (int)envelope->integers, 2, 1, given->integers, given->addresses,
                         &given->inner);
#endif
  return true;
}

static bool repeat(hpcr_strides *strides, MPI_Count count, MPI_Count stride) {
  if (count == 1) return true;
  if (strides->depth == 0 && stride == (MPI_Count)strides->run) {
    strides->run *= (size_t)count;
    return true;
  }
  /* The last loop is for the elements. */
  if (strides->depth == HPCR_MOST_LOOPS - 1) return false;
  strides->loops[strides->depth].count = (size_t)count;
  strides->loops[strides->depth++].stride = (ptrdiff_t)stride;
  return true;
}

/* The integers are the dimensions, then each one's size, subsize and start, then the order. */
static bool repeat_as_subarray(hpcr_strides *strides, const int *integers, MPI_Count stride) {
  const int dimensions = integers[0];
  const bool is_first_fastest = integers[1 + 3 * dimensions] == MPI_ORDER_FORTRAN;
  for (int i = 0; i < dimensions; i++) {
    const int *size = &integers[1 + (is_first_fastest ? i : dimensions - 1 - i)];
    strides->first += (ptrdiff_t)(size[2 * (ptrdiff_t)dimensions] * stride);
    if (!repeat(strides, size[dimensions], stride)) return false;
    stride *= size[0];
  }
  return true;
}

static MPI_Count extent_of(MPI_Datatype type) {
  MPI_Count lowest = 0;
  MPI_Count extent = 0;
  PMPI_Type_get_extent_x(type, &lowest, &extent);
  return extent;
}

static bool repeat_as_made(hpcr_strides *strides, const hpcr_envelope *envelope,
                           const contents *given) {
  const int *integers = given->integers;
  const MPI_Count extent = extent_of(given->inner);
  switch (envelope->combiner) {
    case MPI_COMBINER_CONTIGUOUS:
      return repeat(strides, envelope->large_counts > 0 ? given->large_count : integers[0], extent);
    case MPI_COMBINER_VECTOR:
      return repeat(strides, integers[1], extent) &&
             repeat(strides, integers[0], integers[2] * extent);
    case MPI_COMBINER_HVECTOR:
      return repeat(strides, integers[1], extent) &&
             repeat(strides, integers[0], given->addresses[0]);
    case MPI_COMBINER_SUBARRAY:
      return repeat_as_subarray(strides, integers, extent);
    default:
      return true;
  }
}

/* A size equal to the extent would prove nothing: an indexed type can reorder its bytes. */
// NOLINTNEXTLINE(misc-no-recursion): MOST_NESTING bounds it
static bool describe_element(MPI_Datatype type, const hpcr_envelope *envelope, int nesting,
                             hpcr_strides *strides) {
  if (hpcr_is_predefined(envelope)) {
    int size = 0;
    PMPI_Type_size(type, &size);
    strides->run = (size_t)size;
    return size == extent_of(type);
  }
  contents given;
  if (nesting == MOST_NESTING || !read_contents(type, envelope, &given)) return false;
  const hpcr_envelope inner = hpcr_envelope_of(given.inner);
  const bool is_regular = describe_element(given.inner, &inner, nesting + 1, strides) &&
                          repeat_as_made(strides, envelope, &given);
  if (!hpcr_is_predefined(&inner)) PMPI_Type_free(&given.inner);
  return is_regular;
}

bool hpcr_find_strides(MPI_Datatype type, hpcr_strides *strides) {
  const hpcr_envelope envelope = hpcr_envelope_of(type);
  strides->first = 0;
  strides->depth = 0;
  if (!describe_element(type, &envelope, 0, strides)) return false;
  const MPI_Count extent = extent_of(type);
  if (strides->depth > 0 || strides->first != 0 || extent != (MPI_Count)strides->run) {
    strides->loops[strides->depth].count = SIZE_MAX;
    strides->loops[strides->depth++].stride = (ptrdiff_t)extent;
  }
  return true;
}
