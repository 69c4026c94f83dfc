/* Proves from the library's counters that what was compared was the library's own work. */
#ifndef HPCR_TEST_DIFFERENTIAL_AUDIT_H
#define HPCR_TEST_DIFFERENTIAL_AUDIT_H

#include "test/differential/call.h"

bool audit_allows_host(const call *it);

/* Makes our call, which must take the path that the settings ask for. */
void audit_call(call *it);

/* Collective over MPI_COMM_WORLD: whether every collective was served, and every forced algorithm
 * and rule had its turn. */
bool audit_is_complete(note *lacking);

/* Rank 0's calls. */
void audit_print(void);

#endif
