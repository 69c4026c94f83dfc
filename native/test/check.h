#ifndef HPCR_TEST_CHECK_H
#define HPCR_TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The launcher ends the other ranks when one exits like this. */
#define CHECK(condition, ...)                                         \
  do {                                                                \
    if (!(condition)) {                                               \
      fprintf(stderr, "%s:%d: %s: ", __FILE__, __LINE__, #condition); \
      fprintf(stderr, __VA_ARGS__);                                   \
      fputc('\n', stderr);                                            \
      _exit(1);                                                       \
    }                                                                 \
  } while (0)

static inline void *allocate(size_t bytes) {
  void *memory = calloc(bytes ? bytes : 1, 1);
  CHECK(memory, "out of memory for %zu bytes", bytes);
  return memory;
}

#endif
