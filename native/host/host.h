/* The host MPI's own versions of the functions that this library defines. All other host functions
 * are called by their PMPI names. */
#ifndef HPCR_HOST_HOST_H
#define HPCR_HOST_HOST_H

#include <mpi.h>
#include <stdbool.h>

#include "base/bits.h"

#ifdef HPCR_LARGE_COUNTS
#define HPCR_LARGE_COUNT_FUNCTIONS(X) X(Allreduce_c)
#else
#define HPCR_LARGE_COUNT_FUNCTIONS(X)
#endif
#define HPCR_INTERCEPTED(X) \
  X(Init) X(Init_thread) X(Finalize) X(Abort) X(Allreduce) HPCR_LARGE_COUNT_FUNCTIONS(X)

typedef struct {
#define HPCR_FIELD(name) __typeof__(&PMPI_##name) name;
  HPCR_INTERCEPTED(HPCR_FIELD)
#undef HPCR_FIELD
} hpcr_mpi_functions;

extern hpcr_mpi_functions hpcr_host;

/* The MPI_ wrappers of a profiling tool that this library would otherwise hide; NULL where none.
 * They call the PMPI_ names, which lead back here. */
extern hpcr_mpi_functions hpcr_tool;

/* Set while a call that was left to the host runs, since the host calls PMPI_ names itself. */
extern HPCR_THREAD_LOCAL bool hpcr_inside_host;

/* Fills both tables. Any thread may call it, any number of times. */
void hpcr_host_bind(void);

/* If two MPI libraries are loaded, names them and returns true. */
bool hpcr_host_is_ambiguous(const char *paths[2]);

bool hpcr_host_is_gpu_aware(void);

/* Collective over MPI_COMM_WORLD. Returns a private duplicate of it, or MPI_COMM_NULL. */
MPI_Comm hpcr_host_open(void);
void hpcr_host_close(void);

/* Lets the host move its own messages, which a peer may need before it can join a collective. */
void hpcr_host_progress(void);

#endif
