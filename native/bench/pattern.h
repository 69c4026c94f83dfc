/* Inputs whose reduction is known exactly, for any type, op and number of ranks. */
#ifndef HPCR_BENCH_PATTERN_H
#define HPCR_BENCH_PATTERN_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char *name;
  MPI_Datatype handle;
  size_t size;
  void (*store)(void *element, int value);
} element_type;

typedef struct {
  const char *name;
  MPI_Op handle;
  int neutral; /* changes no result, among the small values that patterns use */
  int (*apply)(int a, int b);
} reduction_op;

/* A prime, so that a block in the wrong place never looks right. */
enum { PATTERN_PERIOD = 251, LARGEST_ELEMENT = 16 };

typedef struct {
  element_type type;
  reduction_op op;
  int rank;
  int ranks;
  unsigned generation;
  unsigned char input[PATTERN_PERIOD * LARGEST_ELEMENT];
  unsigned char result[PATTERN_PERIOD * LARGEST_ELEMENT];
} pattern;

/* False if a name is unknown. */
bool pattern_init(pattern *data, const char *type, const char *op, int rank, int ranks);

/* Writes new values, in step on all ranks. */
void pattern_refill(pattern *data, void *input, size_t bytes);

/* The index of the first wrong byte, or `bytes`. `output` begins `offset` bytes into the result. */
size_t pattern_first_error(const pattern *data, size_t offset, const void *output, size_t bytes);

#endif
