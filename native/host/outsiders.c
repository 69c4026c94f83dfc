#include "host/outsiders.h"

#include "host/host.h"

_Atomic bool hpcr_may_have_outsiders;

bool hpcr_is_within_world(MPI_Comm comm) {
  /* Open MPI compares every pair of members. */
  if (!hpcr_may_have_outsiders) return true;
  MPI_Group group;
  MPI_Group world;
  MPI_Group outsiders;
  int count = 0;
  hpcr_host.Comm_group(comm, &group);
  hpcr_host.Comm_group(MPI_COMM_WORLD, &world);
  hpcr_host.Group_difference(group, world, &outsiders);
  hpcr_host.Group_size(outsiders, &count);
  if (outsiders != MPI_GROUP_EMPTY) hpcr_host.Group_free(&outsiders);
  hpcr_host.Group_free(&world);
  hpcr_host.Group_free(&group);
  return count == 0;
}
