/* From a rank of a communicator or window to this thread's entry for that rank of MPI_COMM_WORLD.
 */
#ifndef HPCR_MPI_PEERS_H
#define HPCR_MPI_PEERS_H

#include "stats/thread.h"

typedef enum { HPCR_OF_COMMUNICATOR, HPCR_OF_WINDOW } hpcr_handle_kind;

void hpcr_peers_open(void);

/* Both before and after a handle is freed: callbacks may use it meanwhile, and another thread may
 * be given it before the call returns. */
void hpcr_peers_forget(uintptr_t handle);

/* These two are only for a counted call, whose thread has a desk. NULL for what is no process. */
hpcr_peer *hpcr_world_peer(int rank);
void hpcr_ask_peer(hpcr_memo *memo, hpcr_handle_kind kind, uintptr_t handle, int rank);

#endif
