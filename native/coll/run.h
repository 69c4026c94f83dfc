/* Running a described call by the way that its team's rules choose. */
#ifndef HPCR_COLL_RUN_H
#define HPCR_COLL_RUN_H

#include "coll/describe.h"
#include "coll/node/run.h"

/* For all but the common case below. */
hpcr_path hpcr_run_generally(hpcr_team *team, hpcr_collective collective,
                             hpcr_description *described);

/* Collective. Returns the algorithm that ran, or the reason to leave the call to the host, as every
 * other rank then does. */
HPCR_INLINE hpcr_path hpcr_run(hpcr_team *team, hpcr_collective collective,
                               hpcr_description *described) {
  if (HPCR_LIKELY(team->node && described->objection == HPCR_PATH_OPEN &&
                  !(hpcr_has_root(collective) && team->votes) &&
                  !(hpcr_reduces(collective) && hpcr_is_reproducible))) {
    const hpcr_choice *choice = hpcr_choose(team->choices[collective], described->call.bytes);
    return hpcr_path_is_ours(choice->path)
               ? hpcr_run_in_node(team->node, collective, choice, &described->call)
               : choice->path;
  }
  return hpcr_run_generally(team, collective, described);
}

#endif
