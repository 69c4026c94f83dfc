/* All but the switches also pass on the bare MPI, with HPCR_MATCH_MODE=off. */
#ifndef HPCR_TEST_MATCHING_SCENARIOS_H
#define HPCR_TEST_MATCHING_SCENARIOS_H

/* ordering.c */
void ordering(void);

#endif
