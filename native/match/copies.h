/* Sends from a packed copy, after which the program's buffer is free at once. */
#ifndef HPCR_MATCH_COPIES_H
#define HPCR_MATCH_COPIES_H

#include "match/state.h"

typedef struct hpcr_copy hpcr_copy;

int hpcr_send_copy(const hpcr_transfer *send, hpcr_copy **copy);

/* One of these two must follow. */
int hpcr_finish_copy(hpcr_copy *copy);
void hpcr_detach_copy(hpcr_copy *copy);

/* Before MPI_Finalize. */
void hpcr_finish_detached_copies(void);

#endif
