/* Private memory for the length of one call. Communicators share it, so it does not add up. */
#ifndef HPCR_COLL_ACROSS_SCRATCH_H
#define HPCR_COLL_ACROSS_SCRATCH_H

#include <stddef.h>

/* Aligned to a cache line. Ends the job if memory has run out. */
char *hpcr_scratch_take(size_t bytes);

/* Keeps it for the next call, or with NULL frees what is kept. */
void hpcr_scratch_return(char *scratch);

#endif
