#include "test/differential/operand.h"

#include <limits.h>
#include <string.h>

#include "test/check.h"
#include "test/differential/failure.h"
#include "test/differential/layout.h"

enum { MARGIN = 64, OVERWRITTEN = 0xa5 };

void operand_allocate(operand *to, dice *own, int elements) {
  MPI_Aint first = 0;
  MPI_Aint span = 0;
  MPI_Type_get_true_extent(to->type, &first, &span);
  const MPI_Aint to_last = elements ? (elements - 1) * extent_of(to->type) : 0;
  if (to_last < 0) first += to_last;
  span = elements ? span + labs(to_last) : 0;
  const size_t margin = MARGIN + 8 * (size_t)roll(own, 8);
  to->elements = elements;
  to->bytes = hpcr_align_up((size_t)span + 2 * margin, sizeof(uint64_t));
  to->memory = allocate(3 * to->bytes);
  to->before = to->memory + to->bytes;
  to->after_ours = to->before + to->bytes;
  to->buffer = (void *)((uintptr_t)to->memory + margin - (uintptr_t)first);
  uint64_t *words = (uint64_t *)to->memory;
  for (size_t i = 0; i < to->bytes / sizeof *words; i++) words[i] = hpcr_next_random(&own->state);
}

void operand_use_bottom(operand *of) {
  MPI_Aint address = 0;
  MPI_Get_address(of->buffer, &address);
  of->absolute_type = layout_shifted(of->type, address);
  MPI_Type_commit(&of->absolute_type);
  of->is_at_bottom = true;
}

operand operand_garbage(dice *own) {
  void *const buffers[] = {NULL, (void *)0x1008};
  const int counts[] = {0, -7, 3, INT_MAX};
  const MPI_Datatype types[] = {MPI_DATATYPE_NULL, (MPI_Datatype)0x2468, MPI_DOUBLE};
  operand garbage = {.buffer = PICK(own, buffers)};
  garbage.count = PICK(own, counts);
  garbage.type = PICK(own, types);
  return garbage;
}

void operand_before_ours(operand *of) {
  if (of->memory) memcpy(of->before, of->memory, of->bytes);
}

void operand_after_ours(operand *of) {
  if (!of->memory) return;
  memcpy(of->after_ours, of->memory, of->bytes);
  memset(of->memory, OVERWRITTEN, of->bytes);
}

void operand_before_host(operand *of, const char *name) {
  if (!of->memory) return;
  EXPECT(of->memory[0] == OVERWRITTEN && memcmp(of->memory, of->memory + 1, of->bytes - 1) == 0,
         "the %s buffer was written after the call had returned", name);
  memcpy(of->memory, of->before, of->bytes);
}

static void expect_bytes(const operand *of, const unsigned char *expected, const char *name) {
  if (!of->memory || memcmp(of->after_ours, expected, of->bytes) == 0) return;
  size_t at = 0;
  while (of->after_ours[at] == expected[at]) at++;
  fail("byte %zu of %zu around the %s buffer was %#x and is %#x, not %#x", at, of->bytes, name,
       of->before[at], of->after_ours[at], expected[at]);
}

void operand_expect_as_host(const operand *of, const char *name) {
  expect_bytes(of, of->memory, name);
}

void operand_expect_unchanged(const operand *of, const char *name) {
  expect_bytes(of, of->before, name);
}

operand operand_packed(const operand *of) {
  if (!of->memory) return *of;
  const int size = size_of(of->type);
  operand packed = {.count = of->count * size, .type = MPI_BYTE, .elements = of->elements * size};
  packed.buffer = packed.memory = allocate((size_t)packed.elements);
  MPI_Pack(of->buffer, of->elements, of->type, packed.buffer, packed.elements, &(int){0},
           MPI_COMM_WORLD);
  return packed;
}

void operand_unpack(const operand *packed, const operand *to) {
  if (!to->memory) return;
  MPI_Unpack(packed->buffer, packed->elements, &(int){0}, to->buffer, to->elements, to->type,
             MPI_COMM_WORLD);
  free(packed->memory);
}

void operand_free(operand *of) {
  if (of->is_at_bottom) MPI_Type_free(&of->absolute_type);
  if (of->owns_type) MPI_Type_free(&of->type);
  free(of->memory);
}
