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

extern uintptr_t hpcr_host_code_begin;
extern uintptr_t hpcr_host_code_bytes;

/* The host calls our names itself, for MPI-IO say. A flag would not do to tell: an error handler
 * that throws would leave it set on one rank. */
static inline bool hpcr_is_host_code(const void *address) {
  return (uintptr_t)address - hpcr_host_code_begin < hpcr_host_code_bytes;
}

/* Fills in all of the above. Any thread may call it, any number of times. */
void hpcr_host_bind(void);

/* A loaded MPI library that is not the file `*expected`, or NULL. If `*expected` is NULL, it
 * becomes the first MPI library found. */
const char *hpcr_host_stranger(const char **expected);

bool hpcr_host_is_gpu_aware(void);

/* Collective over MPI_COMM_WORLD. Returns a private duplicate of it, or MPI_COMM_NULL. */
MPI_Comm hpcr_host_open(void);
void hpcr_host_close(void);

/* Lets the host move its own messages, which a peer may need before it can join a collective. */
void hpcr_host_progress(void);

#endif
