/* Lets hpcr-bench give each of its communicators other rules. Not a stable interface. */
#ifndef HPCR_COLL_TUNING_H
#define HPCR_COLL_TUNING_H

#include <mpi.h>

/* Replaces HPCR_RULES, and has `comm` set up at its next call. A communicator takes in the rules
 * during its first calls and keeps them. For one thread, on all ranks alike. It is exported. */
void hpcr_try_rules(MPI_Comm comm, const char *rules);

/* Maps every page of the shared memory of a communicator that is set up. A queue would otherwise
 * meet new pages for hundreds of calls, and look slower than it is. Local, and exported. */
void hpcr_touch_shared_memory(MPI_Comm comm);

#endif
