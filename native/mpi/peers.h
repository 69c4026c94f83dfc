/* From a rank of a communicator or window to this thread's entry for that rank of MPI_COMM_WORLD.
 */
#ifndef HPCR_MPI_PEERS_H
#define HPCR_MPI_PEERS_H

#include <mpi.h>

#include "stats/thread.h"

typedef enum { HPCR_OF_COMMUNICATOR, HPCR_OF_WINDOW } hpcr_handle_kind;

extern _Atomic uint32_t hpcr_group_frees;

void hpcr_peers_open(void);

/* Both before and after a handle is freed: callbacks may use it meanwhile, and another thread may
 * be given it before the call returns. */
void hpcr_peers_forget(uintptr_t handle);

/* Never NULL. What is no process, or cannot be looked up, gets an entry that nobody reads. */
hpcr_peer *hpcr_world_peer(int rank);
hpcr_peer *hpcr_ask_peer(hpcr_handle_kind kind, uintptr_t handle, int rank, hpcr_memo *memo);

/* Only for a counted call, whose thread has a desk. */
HPCR_INLINE hpcr_peer *hpcr_find_peer(hpcr_handle_kind kind, uintptr_t handle, int rank) {
  const size_t place = hpcr_scatter(handle, HPCR_PEER_MEMO_BITS) + (size_t)rank;
  hpcr_memo *memo = &hpcr_this_thread.desk->peers[place % (1 << HPCR_PEER_MEMO_BITS)];
  const bool is_known =
      memo->handle == handle && memo->stamp == hpcr_stamp(&hpcr_group_frees, rank);
  return HPCR_LIKELY(is_known) ? memo->pointer : hpcr_ask_peer(kind, handle, rank, memo);
}

#endif
