#include "mpi/persistent.h"

#include <pthread.h>

#include "base/map.h"
#include "mpi/peers.h"
#include "stats/books.h"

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
  const uintptr_t handle = (uintptr_t)request;
  if (hpcr_map_remove(&known, handle)) {
    for (hpcr_desk *desk = hpcr_all_desks; desk; desk = desk->next)
      hpcr_memo_forget(hpcr_request_memo(&desk->memos, handle), handle);
  }
  has_any = known.count > 0;
  pthread_mutex_unlock(&lock);
}

void hpcr_ask_persistent(hpcr_memo *memo, MPI_Request request) {
  hpcr_map_value found = {0};
  pthread_mutex_lock(&lock);
  const bool is_known = hpcr_map_get(&known, (uintptr_t)request, &found);
  pthread_mutex_unlock(&lock);
  memo->bytes = found.number;
  memo->peer = is_known ? hpcr_world_peer((int)(intptr_t)found.pointer) : NULL;
  hpcr_memo_keep(memo, is_known ? (uintptr_t)request : 0);
}

uint64_t hpcr_persistent_start_all(int count, const MPI_Request requests[]) {
  uint64_t bytes = 0;
  for (int i = 0; i < count && hpcr_is_counting(); i++) {
    hpcr_memo *memo = hpcr_request_memo(&hpcr_this_thread.desk->memos, (uintptr_t)requests[i]);
    if (!hpcr_memo_is_of(memo, (uintptr_t)requests[i])) hpcr_ask_persistent(memo, requests[i]);
    hpcr_flow_add(hpcr_persistent_load(memo));
    bytes += memo->bytes;
  }
  return bytes;
}
