/* Finding a communicator's team, and ending it with the communicator. */
#include "coll/team.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "host/host.h"

/* Set-up costs more than a few small calls gain, and some programs make communicators in a loop. */
enum { SET_UP_AT_CALL = 16 };
static const size_t SET_UP_AT_BYTES = 1024 * HPCR_KIB;

enum { CACHE_BITS = 3 };
typedef struct {
  MPI_Comm comm;
  hpcr_team *team;
  uint64_t epoch;
} cached_team;

hpcr_team hpcr_world_team;
static int team_key = MPI_KEYVAL_INVALID;
static bool host_is_oversubscribed;
/* A freed handle can come back as another communicator, so each free empties all threads' caches.
 */
static _Atomic uint64_t epoch = 1;
static HPCR_THREAD_LOCAL cached_team cache[1 << CACHE_BITS];

/* Peers keep their own mappings, so this waits for no one. */
static void unmap(hpcr_team *team) {
  if (team->segment) munmap(team->segment, team->segment_bytes);
}

static int end_team(MPI_Comm comm, int key, void *team, void *extra) {
  (void)comm;
  (void)key;
  (void)extra;
  epoch++;
  unmap(team);
  free(team);
  return MPI_SUCCESS;
}

static hpcr_path first_obstacle(MPI_Comm comm) {
  int is_inter = 0;
  int size = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  if (is_inter) return HPCR_PATH_INTERCOMMUNICATOR;
  PMPI_Comm_size(comm, &size);
  return size == 1 ? HPCR_PATH_ONE_RANK : HPCR_PATH_NEW_COMMUNICATOR;
}

void hpcr_teams_init(bool oversubscribed) {
  host_is_oversubscribed = oversubscribed;
  hpcr_world_team = (hpcr_team){.obstacle = first_obstacle(MPI_COMM_WORLD), .comm = MPI_COMM_WORLD};
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_team, &team_key, NULL);
}

void hpcr_teams_release(void) {
  unmap(&hpcr_world_team);
  PMPI_Comm_free_keyval(&team_key);
}

static hpcr_team *new_team(MPI_Comm comm) {
  hpcr_team *team = calloc(1, sizeof *team);
  if (!team) {
    /* Going to the host alone would leave the other ranks waiting for ever. */
    fputs("hpcrun: out of memory\n", stderr);
    hpcr_host.Abort(comm, 1);
    abort();
  }
  team->obstacle = first_obstacle(comm);
  team->comm = comm;
  PMPI_Comm_set_attr(comm, team_key, team);
  return team;
}

hpcr_team *hpcr_find_other_team(MPI_Comm comm) {
  const uint64_t now = atomic_load_explicit(&epoch, memory_order_relaxed);
  cached_team *cached = &cache[hpcr_scatter((uintptr_t)comm, CACHE_BITS)];
  if (HPCR_LIKELY(cached->comm == comm && cached->epoch == now)) return cached->team;

  hpcr_team *team = NULL;
  int found = 0;
  if (comm == MPI_COMM_NULL || PMPI_Comm_get_attr(comm, team_key, &team, &found) != MPI_SUCCESS)
    return NULL;
  if (!found) team = new_team(comm);
  *cached = (cached_team){comm, team, now};
  return team;
}

/* Spawned and connected processes may not have this library. If any member is from another job,
 * every member sees one that is, so all decide alike with no message. */
static bool is_within_world(MPI_Comm comm) {
  MPI_Group group;
  MPI_Group world;
  MPI_Group outsiders;
  int count = 0;
  PMPI_Comm_group(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_difference(group, world, &outsiders);
  PMPI_Group_size(outsiders, &count);
  if (outsiders != MPI_GROUP_EMPTY) PMPI_Group_free(&outsiders);
  PMPI_Group_free(&world);
  PMPI_Group_free(&group);
  return count == 0;
}

void hpcr_team_warm_up(hpcr_team *team, size_t bytes, bool at_once) {
  const bool is_world = team == &hpcr_world_team;
  team->calls_so_far++;
  team->bytes_so_far += bytes;
  if (!is_world && !at_once && team->calls_so_far < SET_UP_AT_CALL &&
      team->bytes_so_far < SET_UP_AT_BYTES) {
    return;
  }
  const uint64_t begun = hpcr_now_ns();
  if (is_world || is_within_world(team->comm)) {
    hpcr_team_set_up(team, host_is_oversubscribed);
  } else {
    team->obstacle = HPCR_PATH_OTHER_JOB;
  }
  hpcr_long_wait_ns += hpcr_now_ns() - begun;
}
