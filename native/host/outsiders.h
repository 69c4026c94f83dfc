/* Spawned and connected processes, which may not have this library. */
#ifndef HPCR_HOST_OUTSIDERS_H
#define HPCR_HOST_OUTSIDERS_H

#include <mpi.h>
#include <stdbool.h>

/* Set before the first call that can put one in an intracommunicator. */
extern _Atomic bool hpcr_may_have_outsiders;

/* If any member is from another job, every member sees one that is, so all decide alike with no
 * message. */
bool hpcr_is_within_world(MPI_Comm comm);

#endif
