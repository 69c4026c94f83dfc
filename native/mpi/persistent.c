#include "mpi/persistent.h"

#include <pthread.h>

#include "base/map.h"
#include "mpi/peers.h"
#include "stats/books.h"

_Atomic uint32_t hpcr_persistent_frees = 1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The bytes, and in place of a pointer the rank: another thread may start it. */
static hpcr_map known;
static _Atomic bool has_any;

void hpcr_persistent_add(MPI_Request request, uint64_t bytes, int to) {
  pthread_mutex_lock(&lock);
  if (!hpcr_map_put(&known, (uintptr_t)request, (hpcr_map_value){bytes, (void *)(intptr_t)to}))
    hpcr_books_note_loss();
  has_any = true;
  pthread_mutex_unlock(&lock);
}

void hpcr_persistent_forget(MPI_Request request) {
  if (!has_any) return;
  pthread_mutex_lock(&lock);
  if (hpcr_map_remove(&known, (uintptr_t)request)) hpcr_persistent_frees++;
  has_any = known.count > 0;
  pthread_mutex_unlock(&lock);
}

hpcr_load hpcr_ask_persistent(MPI_Request request, hpcr_memo *memo) {
  const uint64_t stamp = hpcr_stamp(&hpcr_persistent_frees, 0);
  hpcr_map_value found;
  pthread_mutex_lock(&lock);
  const bool is_known = hpcr_map_get(&known, (uintptr_t)request, &found);
  pthread_mutex_unlock(&lock);
  if (!is_known) return HPCR_NO_LOAD;
  const int to = (int)(intptr_t)found.pointer;
  const hpcr_load load = {found.number, to == HPCR_NOBODY ? NULL : &hpcr_world_peer(to)->sent};
  *memo = (hpcr_memo){(uintptr_t)request, stamp, load.bytes, load.flow};
  return load;
}

uint64_t hpcr_persistent_start_all(int count, const MPI_Request requests[]) {
  uint64_t bytes = 0;
  for (int i = 0; i < count && hpcr_is_counting(); i++) {
    const hpcr_load load = hpcr_persistent_load(requests[i]);
    hpcr_flow_add(load);
    bytes += load.bytes;
  }
  return bytes;
}
