/* Linked into the library. */
#include "match/evidence.h"
#include "test/matching/scenarios.h"

void end_calm(void) {
  hpcr_evidence.calm = 0;
  hpcr_evidence.until_sample = 1;
}
