#ifndef HPCR_MATCH_COUNTERS_H
#define HPCR_MATCH_COUNTERS_H

#include "base/bits.h"
#include "stats/matching.h"

/* For benchmarks and tests, which find it with dlsym. */
HPCR_EXPORT hpcr_match_ledger hpcr_own_matching(void);

#endif
