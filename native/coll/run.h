/* Running a described call by the way that its team's rules choose. */
#ifndef HPCR_COLL_RUN_H
#define HPCR_COLL_RUN_H

#include "coll/describe.h"

/* Collective. Returns the algorithm that ran, or the reason to leave the call to the host, as every
 * other rank then does. */
hpcr_path hpcr_run(hpcr_team *team, hpcr_collective collective, hpcr_description *described);

#endif
