/* A round of random traffic between all ranks, which cannot deadlock on a correct MPI. */
#ifndef HPCR_TEST_MATCHING_ROUND_H
#define HPCR_TEST_MATCHING_ROUND_H

#include "test/matching/plan.h"

/* Collective. */
void play_round(shape form, uint64_t seed);

#endif
