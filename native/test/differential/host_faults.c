#include "test/differential/host_faults.h"

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#ifdef MPICH
static const bool is_mpich = true;
#else
static const bool is_mpich = false;
#endif

/* In an allgatherv whose types differ in size between ranks, Open MPI's ranks choose different
 * algorithms, and MPICH's ring cuts the blocks at different places. */
void host_avoid_faulty_algorithms(void) {
  setenv("OMPI_MCA_coll_tuned_use_dynamic_rules", "1", 0);
  setenv("OMPI_MCA_coll_tuned_allgatherv_algorithm", "ring", 0);
  setenv("MPIR_CVAR_ALLGATHERV_INTRA_ALGORITHM", "brucks", 0);
  /* Open MPI 5.0's HAN gathers in the wrong order on a shuffled communicator. */
  setenv("OMPI_MCA_coll_han_priority", "0", 0);
}

/* MPICH 4.0 reads from the address MPI_IN_PLACE in a reduce to another root than 0. */
bool host_fails_in_place(const call *it) {
  return is_mpich && it->collective == HPCR_REDUCE && it->root != 0;
}

/* Open MPI sizes its temporary buffers wrongly for them. */
bool host_fails_on_negative_extents(void) { return !is_mpich; }

/* On long messages of types with gaps, Open MPI 4.1 garbles bytes or hangs. */
bool host_fails_on_derived_types(const call *it) {
  return !is_mpich && it->block_bytes * (size_t)it->ranks->size > 4096;
}

/* Pairs have gaps too, and MPICH 4.0 reports a truncation where UCX cuts a message within one. */
int host_most_atoms(MPI_Datatype atom) {
  return atom == MPI_SHORT_INT || atom == MPI_DOUBLE_INT ? 64 : INT_MAX;
}

#ifdef MPICH
/* MPICH never yields, so with more ranks than cores each of its messages costs a time slice.
 * This stands in front of the function of UCX in which it spins. */
unsigned ucp_worker_progress(void *worker) {
  static unsigned (*progress)(void *);
  if (!progress) {
    void *symbol = dlsym(dlopen("libucp.so.0", RTLD_NOW | RTLD_NOLOAD), "ucp_worker_progress");
    memcpy(&progress, &symbol, sizeof symbol);
  }
  const unsigned events = progress(worker);
  if (!events) sched_yield();
  return events;
}
#endif
