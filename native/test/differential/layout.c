#include "test/differential/layout.h"

/* Each shape makes a type of `copies` times `inner`. */
typedef MPI_Datatype shape(dice *own, MPI_Datatype inner, int copies);

MPI_Aint extent_of(MPI_Datatype type) {
  MPI_Aint lower = 0;
  MPI_Aint extent = 0;
  MPI_Type_get_extent(type, &lower, &extent);
  return extent;
}

/* Frees `type`. */
static MPI_Datatype with_bounds(MPI_Datatype type, MPI_Aint lower_by, MPI_Aint extent) {
  MPI_Aint lower = 0;
  MPI_Aint unused = 0;
  MPI_Datatype made;
  MPI_Type_get_extent(type, &lower, &unused);
  MPI_Type_create_resized(type, lower - lower_by, extent, &made);
  MPI_Type_free(&type);
  return made;
}

MPI_Datatype layout_shifted(MPI_Datatype type, MPI_Aint bytes) {
  MPI_Datatype made;
  MPI_Type_create_hindexed(1, (int[]){1}, &bytes, type, &made);
  return made;
}

static MPI_Datatype contiguous(dice *own, MPI_Datatype inner, int copies) {
  MPI_Datatype made;
  if (copies == 1 && one_in(own, 2)) {
    MPI_Type_dup(inner, &made);
#if MPI_VERSION >= 4
  } else if (one_in(own, 3)) {
    MPI_Type_contiguous_c(copies, inner, &made);
#endif
  } else {
    MPI_Type_contiguous(copies, inner, &made);
  }
  return made;
}

static MPI_Datatype vector(dice *own, MPI_Datatype inner, int copies) {
  const int block = roll_divisor(own, copies);
  MPI_Datatype made;
  MPI_Type_vector(copies / block, block, block + roll(own, 3), inner, &made);
  return made;
}

static MPI_Datatype backwards(dice *own, MPI_Datatype inner, int copies) {
  const int block = roll_divisor(own, copies);
  MPI_Datatype made;
  MPI_Type_create_hvector(copies / block, block, -extent_of(inner) * (block + roll(own, 3)), inner,
                          &made);
  return made;
}

/* It has no gaps, and yet memcpy would get it wrong. */
static MPI_Datatype rotated(dice *own, MPI_Datatype inner, int copies) {
  const int cut = roll(own, (size_t)copies);
  MPI_Datatype made;
  MPI_Type_indexed(2, (int[]){copies - cut, cut}, (int[]){cut, 0}, inner, &made);
  return made;
}

static MPI_Datatype shifted(dice *own, MPI_Datatype inner, int copies) {
  MPI_Datatype row = contiguous(own, inner, copies);
  MPI_Datatype made = layout_shifted(row, one_in(own, 2) ? 24 : -40);
  MPI_Type_free(&row);
  return made;
}

static MPI_Datatype resized(dice *own, MPI_Datatype inner, int copies) {
  MPI_Datatype row = contiguous(own, inner, copies);
  const MPI_Aint lower_by = 8L * (roll(own, 4) - 1);
  return with_bounds(row, lower_by, extent_of(row) + 8L * roll(own, 3));
}

static MPI_Datatype structure(dice *own, MPI_Datatype inner, int copies) {
  const int head = 1 + roll(own, (size_t)copies);
  MPI_Datatype parts[] = {contiguous(own, inner, head), inner};
  const MPI_Aint places[] = {0, extent_of(parts[0]) + 8L * roll(own, 3)};
  MPI_Datatype made;
  MPI_Type_create_struct(head < copies ? 2 : 1, (int[]){1, copies - head}, places, parts, &made);
  MPI_Type_free(&parts[0]);
  return made;
}

static MPI_Datatype subarray(dice *own, MPI_Datatype inner, int copies) {
  const int rows = roll_divisor(own, copies);
  const int part[] = {rows, copies / rows};
  const int start[] = {roll(own, 2), roll(own, 2)};
  const int whole[] = {part[0] + start[0], part[1] + 1};
  MPI_Datatype made;
  MPI_Type_create_subarray(2, whole, part, start, one_in(own, 2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN,
                           inner, &made);
  return made;
}

/* A column of a matrix: the elements interleave. */
static MPI_Datatype column(MPI_Datatype atom, int rows, int columns) {
  MPI_Datatype made;
  MPI_Type_vector(rows, 1, columns, atom, &made);
  return with_bounds(made, 0, extent_of(atom));
}

static MPI_Datatype wrap(dice *own, MPI_Datatype inner, int copies, note *story) {
  static const struct {
    const char *name;
    shape *make;
  } shapes[] = {{"contiguous", contiguous}, {"contiguous", contiguous}, {"vector", vector},
                {"backwards", backwards},   {"rotated", rotated},       {"shifted", shifted},
                {"resized", resized},       {"struct", structure},      {"subarray", subarray}};
  const int choice = roll(own, HPCR_LENGTH(shapes));
  note_add(story, " %s(%d)", shapes[choice].name, copies);
  return shapes[choice].make(own, inner, copies);
}

MPI_Datatype layout_roll(dice *own, MPI_Datatype atom, int atoms, int elements, note *story) {
  if (elements > 0 && one_in(own, 10)) {
    note_add(story, " column(%d)", atoms);
    return column(atom, atoms, elements);
  }
  if (one_in(own, 2)) return wrap(own, atom, atoms, story);
  const int inner_atoms = roll_divisor(own, atoms);
  MPI_Datatype inner = wrap(own, atom, inner_atoms, story);
  MPI_Datatype outer = wrap(own, inner, atoms / inner_atoms, story);
  MPI_Type_free(&inner);
  return outer;
}

MPI_Datatype layout_of_negative_extent(dice *own, MPI_Datatype atom, int atoms, note *story) {
  note_add(story, " negative extent(%d)", atoms);
  return with_bounds(contiguous(own, atom, atoms), 0, -extent_of(atom) * atoms);
}
