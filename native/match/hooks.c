#include "match/hooks.h"

#include "match/lanes.h"
#include "match/loans.h"

hpcr_mpi_functions hpcr_bare;

static hpcr_tables tables;
static const hpcr_mpi_functions *in_place;

void hpcr_hooks_install(void) {
  tables.closed = tables.watching = tables.active = hpcr_bare = hpcr_host;
  hpcr_hook_blocking_calls(&tables);
  hpcr_hook_receives(&tables);
  hpcr_hook_probes(&tables);
  hpcr_hook_sends(&tables);
  hpcr_hook_exchanges(&tables);
  hpcr_hook_requests(&tables);
  hpcr_hook_completions(&tables);
  hpcr_hook_lifetimes(&tables);
  hpcr_hook_constructors(&tables);
  hpcr_hooks_update();
}

static bool has_work(void) {
  if (hpcr_matcher.unfinished || hpcr_matcher.kept) return true;
  HPCR_EACH_LANE(lane) {
    if (lane->stance != HPCR_PASSING) return true;
  }
  return hpcr_matcher.is_always && !hpcr_matcher.is_closed;
}

void hpcr_hooks_update(void) {
  hpcr_matcher.is_active = has_work();
  const hpcr_mpi_functions *idle = hpcr_matcher.is_closed ? &tables.closed : &tables.watching;
  const hpcr_mpi_functions *wanted = hpcr_matcher.is_active ? &tables.active : idle;
  if (wanted == in_place) return;
  in_place = wanted;
  hpcr_host = *wanted;
  if (!hpcr_matcher.is_active) hpcr_drop_stand_in();
}
