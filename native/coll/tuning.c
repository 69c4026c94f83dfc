#include "coll/tuning.h"

#include "coll/team.h"

HPCR_EXPORT void hpcr_try_rules(MPI_Comm comm, const char *rules) {
  hpcr_settings settings = hpcr_job.settings;
  settings.rules = rules;
  hpcr_rules_unload();
  hpcr_rules_load(&settings);
  hpcr_team *team = hpcr_find_team(comm);
  if (team && team->obstacle == HPCR_PATH_NEW_COMMUNICATOR) hpcr_team_hasten(team);
}
