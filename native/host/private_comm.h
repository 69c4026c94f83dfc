/* The library's own communicators, made from a program's. */
#ifndef HPCR_HOST_PRIVATE_COMM_H
#define HPCR_HOST_PRIVATE_COMM_H

#include <mpi.h>
#include <stdbool.h>

/* False if the program could run short of its own communicators, or a split could wait for ever. */
bool hpcr_may_split(MPI_Comm comm);
void hpcr_note_nonblocking_dup(void);

/* Collective: MPI_Comm_split, whose failure does not reach the program's error handler. Errors on
 * the result are fatal, since ranks that wait in shared memory would never hear of them. */
bool hpcr_private_split(MPI_Comm comm, int color, int key, MPI_Comm *result);

/* `*comm` may be MPI_COMM_NULL. */
void hpcr_private_free(MPI_Comm *comm);

#endif
