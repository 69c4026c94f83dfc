/* A buffer, count and datatype as a call takes them, and the memory behind them. */
#ifndef HPCR_TEST_DIFFERENTIAL_OPERAND_H
#define HPCR_TEST_DIFFERENTIAL_OPERAND_H

#include <mpi.h>

#include "test/differential/dice.h"

typedef struct {
  void *buffer;
  int count;
  MPI_Datatype type;
  bool owns_type;
  /* The call gets MPI_BOTTOM and `absolute_type` in place of `buffer` and `type`. */
  bool is_at_bottom;
  MPI_Datatype absolute_type;
  int elements;
  /* All that the type spans, with its gaps and a margin on both sides. */
  size_t bytes;
  unsigned char *memory;
  unsigned char *before;
  unsigned char *after_ours;
} operand;

static inline size_t operand_offset(const operand *of) {
  return (size_t)((unsigned char *)of->buffer - of->memory);
}

static inline int size_of(MPI_Datatype type) {
  int size = 0;
  MPI_Type_size(type, &size);
  return size;
}

/* Gives `to`, whose type is set, room for `elements`, filled with noise. */
void operand_allocate(operand *to, dice *own, int elements);
void operand_use_bottom(operand *of);
/* For arguments that the standard says are ignored. */
operand operand_garbage(dice *own);

/* In this order, around the two calls. After ours the memory is overwritten at once, as a program
 * may do, so that a peer which still reads or writes it is found out. */
void operand_before_ours(operand *of);
void operand_after_ours(operand *of);
void operand_before_host(operand *of, const char *name);
void operand_expect_as_host(const operand *of, const char *name);
void operand_expect_unchanged(const operand *of, const char *name);

/* The same data as MPI_BYTE, by the host's MPI_Pack, and the way back, which frees it. */
operand operand_packed(const operand *of);
void operand_unpack(const operand *packed, const operand *to);

void operand_free(operand *of);

#endif
