#ifndef HPCR_MATCH_LIFETIMES_H
#define HPCR_MATCH_LIFETIMES_H

#include "match/state.h"

/* It is freed and has no persistent receive, so its handle may come back as another's. */
void hpcr_forget_comm(MPI_Comm comm);

#endif
