/* Random rounds. To soak: make test SEED=7 ROUNDS=500 */
#include <string.h>

#include "test/matching/backlog.h"
#include "test/matching/heap.h"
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

void ordering(void) {
  const shape shapes[] = {shallow, crowded, posted, late, unexpected, shallow, in_order};
  const int first = setting("SEED", 0);
  for (int seed = first; seed < first + setting("ROUNDS", HPCR_LENGTH(shapes)); seed++)
    play_round(shapes[(size_t)seed % HPCR_LENGTH(shapes)], (uint64_t)seed);
  if (!is_mode("always")) return;
  const hpcr_match_ledger ledger = hpcr_own_matching();
  CHECK(ledger.posted.entered && ledger.unexpected.entered && ledger.hand_overs,
        "the layer stayed away");
  check_held(0);
  check_kept(0);
}

static bool has_switched_every_way(void) {
  const hpcr_match_ledger own = hpcr_own_matching();
  const bool seen[] = {own.engagements > 1, own.hand_overs, own.taken_back, own.unexpected.entered,
                       own.back_offs};
  bool anywhere[HPCR_LENGTH(seen)];
  MPI_Allreduce(seen, anywhere, HPCR_LENGTH(seen), MPI_C_BOOL, MPI_LOR, MPI_COMM_WORLD);
  return !memchr(anywhere, false, sizeof anywhere);
}

/* In `auto`. When it switches depends on the clock, so this goes on until it has. */
void switches(void) {
  const shape shapes[] = {posted, shallow, unexpected, crowded, in_order, late};
  const int first = setting("SEED", 0);
  for (int round = 0; round < setting("ROUNDS", HPCR_LENGTH(shapes)) || !has_switched_every_way();
       round++) {
    const hpcr_match_ledger own = hpcr_own_matching();
    CHECK(round < 100 + setting("ROUNDS", 0),
          "%d engagements, %d hand-overs, %d taken back, %d kept, %d back-offs",
          (int)own.engagements, (int)own.hand_overs, (int)own.taken_back,
          (int)own.unexpected.entered, (int)own.back_offs);
    end_calm();
    play_round(shapes[(size_t)round % HPCR_LENGTH(shapes)], (uint64_t)first + (uint64_t)round);
  }
}

/* Name it first: memory that the layer already has cannot be refused. */
void starved(void) {
  const shape shapes[] = {shallow, crowded, late, crowded, posted, unexpected};
  const int first = setting("SEED", 0);
  warm_up(MPI_COMM_WORLD);
  library_heap.luck = dice_for((uint64_t)first, (uint64_t)world_rank);
  for (int round = 0; round < setting("ROUNDS", HPCR_LENGTH(shapes)); round++) {
    library_heap.refuse_one_in = 2 + (size_t)round % 5;
    play_round(shapes[(size_t)round % HPCR_LENGTH(shapes)], (uint64_t)first + (uint64_t)round);
  }
  library_heap.refuse_one_in = 0;
  CHECK(is_mode("off") || hpcr_own_matching().memory_back_offs > 0, "%zu refusals",
        library_heap.refusals);
}
