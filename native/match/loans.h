/* For one call of the host's, real requests take the place of the matcher's handles in the
 * program's array. So it is the host that fills in statuses and reports errors. */
#ifndef HPCR_MATCH_LOANS_H
#define HPCR_MATCH_LOANS_H

#include "match/entries.h"

typedef struct {
  MPI_Request *requests;
  uint32_t first;
} hpcr_loan;

/* A held receive gets a stand-in that never completes, so only a Test may follow then. */
hpcr_loan hpcr_lend(int count, MPI_Request *requests);

/* Puts the handles back, and finishes those that the host has completed. Returns `result`. */
int hpcr_settle(hpcr_loan loan, int result);

/* A receive of the host's for which no message ever comes. */
MPI_Request hpcr_hopeless_receive(void);
void hpcr_drop_stand_in(void);

#endif
