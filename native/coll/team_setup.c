/* Setting a communicator up: where its ranks are, and which way each collective goes. */
#include <stdlib.h>

#include "base/clock.h"
#include "coll/team.h"
#include "host/host.h"
#include "host/private_comm.h"

/* Set-up costs more than a few small calls gain, and some programs make communicators in a loop. */
enum { SET_UP_AT_CALL = 16 };
static const size_t SET_UP_AT_BYTES = 1024 * HPCR_KIB;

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

static void find_nodes(hpcr_team *team) {
  hpcr_address own = hpcr_job.address;
  own.rank = team->rank;
  hpcr_address *addresses = hpcr_required(malloc((size_t)team->size * sizeof own));
  if (hpcr_host.Allgather(&own, sizeof own, MPI_BYTE, addresses, sizeof own, MPI_BYTE,
                          team->comm) != MPI_SUCCESS)
    hpcr_host_fail("the MPI failed while a communicator was being set up");
  hpcr_topology topology;
  if (!hpcr_topology_build(&topology, addresses, team->size)) hpcr_required(NULL);
  free(addresses);
  if (topology.nodes.count > 1) {
    team->hierarchy = hpcr_hierarchy_new(team->comm, topology, &hpcr_job.settings);
  } else {
    hpcr_topology_free(&topology);
  }
}

static bool is_any_on(void) {
  hpcr_collective collective = 0;
  while (collective < HPCR_COLLECTIVE_COUNT && hpcr_modes[collective] == HPCR_OFF) collective++;
  return collective < HPCR_COLLECTIVE_COUNT;
}

static hpcr_choice *choices_across(const hpcr_team *team, hpcr_collective collective,
                                   bool is_ordered) {
  const hpcr_topology *topology = &team->hierarchy->topology;
  const bool is_off = hpcr_modes[collective] == HPCR_OFF;
  const bool yields = is_off || (!is_ordered && hpcr_job.han.priority > hpcr_job.settings.priority);
  const hpcr_shape hosts = topology->hosts;
  if (yields && hosts.count > 1 && hosts.largest > 1 &&
      hpcr_han_serves(&hpcr_job.han, collective, hosts.smallest == hosts.largest))
    return hpcr_only_choice(HPCR_PATH_HAN);
  if (is_off) return hpcr_only_choice(HPCR_PATH_DISABLED);
  const unsigned traits = (topology->nodes.largest == 1 ? HPCR_ONE_PER_NODE : 0) |
                          (topology->ranks ? HPCR_INTERLEAVED : 0);
  return hpcr_choices_for(collective, HPCR_LEVEL_COMM, team->size, traits);
}

static hpcr_choice *choices_for(const hpcr_team *team, hpcr_collective collective) {
  const bool is_ordered = hpcr_is_reproducible && hpcr_reduces(collective);
  if (team->hierarchy) return choices_across(team, collective, is_ordered);
  if (hpcr_modes[collective] == HPCR_OFF) return hpcr_only_choice(HPCR_PATH_DISABLED);
  if (!team->node)
    return hpcr_only_choice(is_ordered ? HPCR_PATH_TREE : HPCR_PATH_NO_SHARED_MEMORY);
  return hpcr_choices_for(collective, HPCR_LEVEL_NODE, team->size,
                          team->node->exchange.crowded ? HPCR_CROWDED : HPCR_SPACIOUS);
}

static void set_up(hpcr_team *team) {
  if (!hpcr_job.is_one_node) find_nodes(team);
  if (!team->hierarchy && is_any_on())
    team->node = hpcr_node_open(team->comm, hpcr_job.settings.oversubscribed, hpcr_is_reproducible);
  team->votes = team->node && team->node->has_gpu_runtime && !hpcr_is_reproducible;
  for (hpcr_collective collective = 0; collective < HPCR_COLLECTIVE_COUNT; collective++) {
    team->choices[collective] = choices_for(team, collective);
    const bool is_special = (team->votes && hpcr_has_root(collective)) ||
                            (hpcr_is_reproducible && hpcr_reduces(collective));
    if (team->node && !is_special) team->usual |= 1U << collective;
  }
  team->obstacle = HPCR_PATH_OPEN;
}

hpcr_path hpcr_team_warm_up(hpcr_team *team, hpcr_collective collective, size_t bytes) {
  const bool is_world = team == &hpcr_world_team;
  const bool at_once = is_world || hpcr_modes[collective] == HPCR_FORCED ||
                       (hpcr_is_reproducible && hpcr_reduces(collective));
  team->calls_so_far++;
  team->bytes_so_far += bytes;
  if (!at_once && team->calls_so_far < SET_UP_AT_CALL && team->bytes_so_far < SET_UP_AT_BYTES)
    return hpcr_modes[collective] == HPCR_OFF ? HPCR_PATH_DISABLED : HPCR_PATH_NEW_COMMUNICATOR;
  const uint64_t begun = hpcr_now_ns();
  if (is_world || is_within_world(team->comm)) {
    set_up(team);
  } else {
    team->obstacle = HPCR_PATH_OTHER_JOB;
  }
  hpcr_long_wait_ns += hpcr_now_ns() - begun;
  return team->obstacle;
}

void hpcr_team_tear_down(hpcr_team *team) {
  if (team->obstacle != HPCR_PATH_OPEN) return;
  hpcr_node_close(team->node);
  hpcr_hierarchy_free(team->hierarchy);
  hpcr_private_free(&team->tree_comm);
  for (hpcr_collective collective = 0; collective < HPCR_COLLECTIVE_COUNT; collective++)
    free(team->choices[collective]);
}
