/* Random rounds. To soak: make test SEED=7 ROUNDS=500 */
#include "test/matching/round.h"
#include "test/matching/scenarios.h"

static const shape shallow = {"shallow",       12, .tags = 3, .oddity = 2, .wildness = 2,
                              .second_lane = 3};
static const shape crowded = {"crowded",       60, .tags = 8, .lead = 1, .oddity = 3, .wildness = 3,
                              .second_lane = 3};
static const shape late = {"late",          60, .tags = 8, .lead = -1, .oddity = 3, .wildness = 3,
                           .second_lane = 3};
static const shape posted = {
    "posted", 400, .tags = 2000, .lead = 1, .oddity = 12, .wildness = 20, .second_lane = 8};
static const shape unexpected = {
    "unexpected", 400, .tags = 2000, .lead = -1, .oddity = 12, .wildness = 20, .second_lane = 8};
static const shape in_order = {"in order",          400,          .tags = 2000,
                               .is_in_order = true, .oddity = 50, .wildness = 20,
                               .second_lane = 50};

static int setting(const char *name, int otherwise) {
  const char *text = getenv(name);
  return text && *text ? (int)strtol(text, NULL, 10) : otherwise;
}

void ordering(void) {
  const shape shapes[] = {shallow, crowded, posted, late, unexpected, shallow, in_order};
  const int first = setting("SEED", 0);
  for (int seed = first; seed < first + setting("ROUNDS", HPCR_LENGTH(shapes)); seed++)
    play_round(shapes[(size_t)seed % HPCR_LENGTH(shapes)], (uint64_t)seed);
}
