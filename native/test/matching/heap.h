/* The library's own allocations; neither the host's nor the test's. For one thread. */
#ifndef HPCR_TEST_MATCHING_HEAP_H
#define HPCR_TEST_MATCHING_HEAP_H

#include "test/differential/dice.h"

typedef struct {
  size_t allocations;
  size_t bytes; /* in use */
  size_t refusals;
  size_t refuse_one_in; /* or none, if 0 */
  dice luck;
} heap_watch;

extern heap_watch library_heap;

#endif
