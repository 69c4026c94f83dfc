/* Waits for the host's own requests. While receives are held they poll, as a peer may be waiting
 * for one of those. */
#ifndef HPCR_MATCH_WAITING_H
#define HPCR_MATCH_WAITING_H

#include "match/entries.h"

int hpcr_wait(MPI_Request *request, MPI_Status *status);
int hpcr_wait_all(int count, MPI_Request requests[], MPI_Status statuses[]);

/* Until the receive has a real request. */
void hpcr_wait_while_held(const hpcr_match_entry *entry);

#endif
