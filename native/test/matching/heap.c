/* The linker's --wrap prescribes these names. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#include "test/matching/heap.h"

#include <malloc.h>
#include <stdlib.h>

#include "match/lanes.h"

__typeof__(malloc) __real_malloc;
__typeof__(calloc) __real_calloc;
__typeof__(realloc) __real_realloc;
__typeof__(aligned_alloc) __real_aligned_alloc;
__typeof__(free) __real_free;

heap_watch library_heap = {.luck = {1}};

/* Only in receives and probes: a collective would end the job, and MPI_Recv_init may fail. */
static bool is_refused(void) {
  const bool refuses = library_heap.refuse_one_in && hpcr_is_programs_own_call() &&
                       one_in(&library_heap.luck, library_heap.refuse_one_in);
  library_heap.refusals += refuses;
  return refuses;
}

static void *counted(void *memory) {
  library_heap.allocations++;
  library_heap.bytes += malloc_usable_size(memory);
  return memory;
}

void *__wrap_malloc(size_t bytes) { return is_refused() ? NULL : counted(__real_malloc(bytes)); }

void *__wrap_calloc(size_t count, size_t bytes) {
  return is_refused() ? NULL : counted(__real_calloc(count, bytes));
}

void *__wrap_aligned_alloc(size_t unit, size_t bytes) {
  return is_refused() ? NULL : counted(__real_aligned_alloc(unit, bytes));
}

void *__wrap_realloc(void *memory, size_t bytes) {
  if (is_refused()) return NULL;
  library_heap.bytes -= malloc_usable_size(memory);
  return counted(__real_realloc(memory, bytes));
}

void __wrap_free(void *memory) {
  library_heap.bytes -= malloc_usable_size(memory);
  __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)
