/* A rank's matcher in its profile; src/launch/rank-matching.ts has the fields. */
#ifndef HPCR_RANK_MATCHING_H
#define HPCR_RANK_MATCHING_H

#include <stdio.h>

#include "stats/matching.h"

/* Writes nothing for one that has not started. */
void hpcr_write_matching(FILE *message, const hpcr_match_ledger *live);

#endif
