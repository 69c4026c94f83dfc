/* Finding a communicator's team, and ending it with the communicator. */
#include "coll/team.h"

#include <stdlib.h>

#include "host/handle_cache.h"
#include "host/host.h"

hpcr_job_facts hpcr_job;
hpcr_team hpcr_world_team;
static int team_key = MPI_KEYVAL_INVALID;
static bool is_finalizing;
static _Atomic uint64_t frees;
static HPCR_THREAD_LOCAL hpcr_handle_cache cache;

/* Callbacks free further communicators. Not a list on the stack, which an error handler may leave.
 */
enum { MOST_NESTED_FREES = 16 };
static HPCR_THREAD_LOCAL MPI_Comm being_freed[MOST_NESTED_FREES];
static HPCR_THREAD_LOCAL unsigned nested_frees;

void hpcr_teams_begin_free(MPI_Comm comm) {
  being_freed[nested_frees++ % MOST_NESTED_FREES] = comm;
  hpcr_cache(&cache, (uintptr_t)comm, &frees, NULL);
}

void hpcr_teams_end_free(void) { nested_frees--; }

static bool is_being_freed(MPI_Comm comm) {
  for (size_t i = 0; i < hpcr_min(nested_frees, MOST_NESTED_FREES); i++) {
    if (being_freed[i] == comm) return true;
  }
  return false;
}

static int end_team(MPI_Comm comm, int key, void *team, void *extra) {
  (void)comm;
  (void)key;
  (void)extra;
  frees++;
  if (!is_finalizing) hpcr_team_retire(team);
  free(team);
  return MPI_SUCCESS;
}

static void init_team(hpcr_team *team, MPI_Comm comm) {
  int is_inter = 0;
  *team = (hpcr_team){.comm = comm, .tree_comm = MPI_COMM_NULL};
  hpcr_host.Comm_test_inter(comm, &is_inter);
  hpcr_host.Comm_rank(comm, &team->rank);
  hpcr_host.Comm_size(comm, &team->size);
  team->obstacle = is_inter          ? HPCR_PATH_INTERCOMMUNICATOR
                   : team->size == 1 ? HPCR_PATH_ONE_RANK
                                     : HPCR_PATH_NEW_COMMUNICATOR;
}

void hpcr_teams_init(void) {
  init_team(&hpcr_world_team, MPI_COMM_WORLD);
  hpcr_host.Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_team, &team_key, NULL);
}

void hpcr_teams_release(void) {
  hpcr_team_retire(&hpcr_world_team);
  hpcr_host.Comm_free_keyval(&team_key);
  is_finalizing = true;
}

static hpcr_team *new_team(MPI_Comm comm) {
  hpcr_team *team = hpcr_required(malloc(sizeof *team));
  init_team(team, comm);
  hpcr_host.Comm_set_attr(comm, team_key, team);
  return team;
}

hpcr_team *hpcr_find_other_team(MPI_Comm comm) {
  hpcr_team *team = hpcr_cached(&cache, (uintptr_t)comm, &frees);
  if (HPCR_LIKELY(team)) return team;
  static hpcr_team of_no_use = {.obstacle = HPCR_PATH_BEING_FREED};
  if (is_being_freed(comm)) return &of_no_use;
  int found = 0;
  if (comm == MPI_COMM_NULL ||
      hpcr_host.Comm_get_attr(comm, team_key, &team, &found) != MPI_SUCCESS)
    return NULL;
  /* MPICH can run the callbacks after MPI_Comm_free has returned, and may then never end this one.
   */
  if (!found) return new_team(comm);
  hpcr_cache(&cache, (uintptr_t)comm, &frees, team);
  return team;
}
