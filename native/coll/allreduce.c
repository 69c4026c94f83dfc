#include "coll/allreduce.h"

hpcr_path hpcr_approach_team(hpcr_team *team, size_t bytes) {
  if (team->obstacle != HPCR_PATH_NEW_COMMUNICATOR) return team->obstacle;
  hpcr_team_warm_up(team, bytes, hpcr_forced_algorithm != HPCR_PATH_OPEN);
  if (team->obstacle == HPCR_PATH_OPEN) hpcr_select_for(team);
  return team->obstacle;
}

hpcr_path hpcr_decline(MPI_Comm comm, size_t bytes, hpcr_path reason) {
  hpcr_team *team = hpcr_find_team(comm);
  if (team && hpcr_approach_team(team, bytes) == HPCR_PATH_OPEN)
    hpcr_exchange_meet(&team->exchange, 0);
  return reason;
}

hpcr_path hpcr_decline_datatype(MPI_Comm comm, MPI_Count count, MPI_Datatype datatype) {
  MPI_Count size = 0;
  if (datatype == MPI_DATATYPE_NULL || PMPI_Type_size_x(datatype, &size) != MPI_SUCCESS)
    return HPCR_PATH_ARGUMENTS;
  return size > 0 ? hpcr_decline(comm, (size_t)count * (size_t)size, HPCR_PATH_DATATYPE)
                  : HPCR_PATH_EMPTY;
}
