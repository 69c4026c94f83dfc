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

HPCR_EXPORT void hpcr_touch_shared_memory(MPI_Comm comm) {
  enum { SMALLEST_PAGE = 4096 };
  const hpcr_team *team = hpcr_find_team(comm);
  if (!team) return;
  const hpcr_node *node = team->hierarchy ? team->hierarchy->node : team->node;
  for (size_t at = 0; node && at < node->segment_bytes; at += SMALLEST_PAGE)
    (void)((const volatile char *)node->segment)[at];
}
