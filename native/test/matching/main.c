#include "base/bits.h"
#include "test/harness.h"
#include "test/matching/scenarios.h"

int main(int argc, char **argv) {
  const scenario scenarios[] = {
      {"ordering", ordering},
  };
  return run_scenarios(argc, argv, scenarios, HPCR_LENGTH(scenarios));
}
