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

static int end_team(MPI_Comm comm, int key, void *team, void *extra) {
  (void)comm;
  (void)key;
  (void)extra;
  frees++;
  if (!is_finalizing) hpcr_team_tear_down(team);
  free(team);
  return MPI_SUCCESS;
}

static void init_team(hpcr_team *team, MPI_Comm comm) {
  int is_inter = 0;
  *team = (hpcr_team){.comm = comm, .tree_comm = MPI_COMM_NULL};
  PMPI_Comm_test_inter(comm, &is_inter);
  PMPI_Comm_rank(comm, &team->rank);
  PMPI_Comm_size(comm, &team->size);
  team->obstacle = is_inter          ? HPCR_PATH_INTERCOMMUNICATOR
                   : team->size == 1 ? HPCR_PATH_ONE_RANK
                                     : HPCR_PATH_NEW_COMMUNICATOR;
}

void hpcr_teams_init(void) {
  init_team(&hpcr_world_team, MPI_COMM_WORLD);
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_team, &team_key, NULL);
}

void hpcr_teams_release(void) {
  hpcr_team_tear_down(&hpcr_world_team);
  PMPI_Comm_free_keyval(&team_key);
  is_finalizing = true;
}

static hpcr_team *new_team(MPI_Comm comm) {
  hpcr_team *team = hpcr_required(malloc(sizeof *team));
  init_team(team, comm);
  PMPI_Comm_set_attr(comm, team_key, team);
  return team;
}

hpcr_team *hpcr_find_other_team(MPI_Comm comm) {
  hpcr_team *team = hpcr_cached(&cache, (uintptr_t)comm, &frees);
  if (HPCR_LIKELY(team)) return team;
  int found = 0;
  if (comm == MPI_COMM_NULL || PMPI_Comm_get_attr(comm, team_key, &team, &found) != MPI_SUCCESS)
    return NULL;
  if (!found) team = new_team(comm);
  hpcr_cache(&cache, (uintptr_t)comm, &frees, team);
  return team;
}
