/* Translating a rank takes Open MPI a search through all of MPI_COMM_WORLD, so each is kept. The
 * lock is never held over a call to the host, which may hold its own while a callback comes here.
 */
#include "mpi/peers.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/map.h"
#include "host/host.h"
#include "stats/books.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* From a handle to a map from its ranks to the world's. */
static hpcr_map translations;
static _Atomic bool has_translations;
static int world_size;

void hpcr_peers_open(void) { hpcr_host.Comm_size(MPI_COMM_WORLD, &world_size); }

void hpcr_peers_forget(uintptr_t handle) {
  if (!has_translations) return;
  hpcr_map_value ranks;
  pthread_mutex_lock(&lock);
  if (hpcr_map_get(&translations, handle, &ranks)) {
    for (hpcr_desk *desk = hpcr_all_desks; desk; desk = desk->next) {
      for (size_t i = 0; i < HPCR_LENGTH(desk->memos.peers); i++)
        hpcr_memo_forget(&desk->memos.peers[i], handle);
    }
    hpcr_map_remove(&translations, handle);
    has_translations = translations.count > 0;
    hpcr_map_clear(ranks.pointer);
    free(ranks.pointer);
  }
  pthread_mutex_unlock(&lock);
}

static bool recall(uintptr_t handle, int rank, int *in_world) {
  hpcr_map_value found;
  pthread_mutex_lock(&lock);
  const bool is_known = hpcr_map_get(&translations, handle, &found) &&
                        hpcr_map_get(found.pointer, (uint64_t)rank, &found);
  pthread_mutex_unlock(&lock);
  if (is_known) *in_world = (int)found.number;
  return is_known;
}

static bool remember(uintptr_t handle, int rank, int in_world) {
  hpcr_map_value ranks = {0};
  pthread_mutex_lock(&lock);
  if (!hpcr_map_get(&translations, handle, &ranks)) {
    ranks.pointer = calloc(1, sizeof(hpcr_map));
    if (ranks.pointer && !hpcr_map_put(&translations, handle, ranks)) {
      free(ranks.pointer);
      ranks.pointer = NULL;
    }
  }
  has_translations = translations.count > 0;
  const bool is_kept =
      ranks.pointer &&
      hpcr_map_put(ranks.pointer, (uint64_t)rank, (hpcr_map_value){.number = (uint64_t)in_world});
  pthread_mutex_unlock(&lock);
  return is_kept;
}

static bool find_group(hpcr_handle_kind kind, uintptr_t handle, MPI_Group *group) {
  if (kind == HPCR_OF_WINDOW)
    return (MPI_Win)handle != MPI_WIN_NULL &&
           hpcr_host.Win_get_group((MPI_Win)handle, group) == MPI_SUCCESS;
  MPI_Comm comm = (MPI_Comm)handle;
  int is_inter = 0;
  return comm != MPI_COMM_NULL && hpcr_host.Comm_test_inter(comm, &is_inter) == MPI_SUCCESS &&
         (is_inter ? hpcr_host.Comm_remote_group : hpcr_host.Comm_group)(comm, group) ==
             MPI_SUCCESS;
}

/* HPCR_NOBODY for what the host will refuse. */
static int translate(hpcr_handle_kind kind, uintptr_t handle, int rank) {
  int is_finalized = 0;
  hpcr_host.Finalized(&is_finalized);
  /* A session can outlive the world. */
  if (is_finalized) return HPCR_OUTSIDER;
  MPI_Group group;
  MPI_Group world;
  if (!handle || !find_group(kind, handle, &group)) return HPCR_NOBODY;
  int size = 0;
  int in_world = MPI_UNDEFINED;
  hpcr_host.Group_size(group, &size);
  hpcr_host.Comm_group(MPI_COMM_WORLD, &world);
  if (rank < size) hpcr_host.Group_translate_ranks(group, 1, &rank, world, &in_world);
  hpcr_host.Group_free(&world);
  hpcr_host.Group_free(&group);
  return rank >= size ? HPCR_NOBODY : in_world == MPI_UNDEFINED ? HPCR_OUTSIDER : in_world;
}

hpcr_peer *hpcr_world_peer(int rank) {
  return rank < HPCR_OUTSIDER ? NULL : hpcr_books_peer(hpcr_this_thread.desk->number, rank);
}

void hpcr_ask_peer(hpcr_memo *memo, hpcr_handle_kind kind, uintptr_t handle, int rank) {
  int in_world = rank;
  bool may_keep = true;
  if (rank < 0) {
    in_world = rank == MPI_ANY_SOURCE ? HPCR_ANYONE : HPCR_NOBODY;
  } else if (kind == HPCR_OF_COMMUNICATOR && (MPI_Comm)handle == MPI_COMM_WORLD) {
    if (rank >= world_size) in_world = HPCR_NOBODY;
  } else if (!recall(handle, rank, &in_world)) {
    in_world = translate(kind, handle, rank);
    may_keep = in_world != HPCR_NOBODY && remember(handle, rank, in_world);
  }
  memo->rank = rank;
  memo->world_rank = in_world;
  memo->peer = hpcr_world_peer(in_world);
  hpcr_memo_keep(memo, may_keep ? handle : 0);
}
