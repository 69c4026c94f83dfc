/* The messages of a round. They follow from its seed, so each rank knows what the others send. */
#ifndef HPCR_TEST_MATCHING_PLAN_H
#define HPCR_TEST_MATCHING_PLAN_H

#include "test/differential/dice.h"
#include "test/harness.h"

enum { LANES = 2, STEPS = 3, MOST_WORDS = 20000 };

/* A lane is one of the communicators in use. */
typedef struct {
  int lane;
  int source;
  int tag;
} envelope;

typedef struct {
  envelope envelope;
  int words;
  int id; /* differs within a round */
} message;

typedef struct {
  const char *name;
  int depth; /* messages to a rank in a step, from all senders */
  int tags;
  int lead; /* steps by which a receive is posted before its message is sent */
  bool is_in_order;
  int oddity;      /* one receive in so many is followed by a probe, a cancel or the like */
  int wildness;    /* one source or tag in so many is a wildcard */
  int second_lane; /* one message in so many takes it */
} shape;

typedef struct {
  shape shape;
  uint64_t seed;
  MPI_Comm lanes[LANES];
  chance dice;
} round_plan;

extern round_plan plan;

/* From one rank to another, in a step. */
int batch_size(void);
message planned_message(int sender, int receiver, int step, int index);

/* Each step ends with a blocking send to the next rank, whose tag no other message has. */
message closing_message(int sender, int step);

/* No message with this tag, which may be MPI_ANY_TAG, is longer. */
int most_words(int tag);

static inline bool overlap(envelope a, envelope b) {
  return a.lane == b.lane && (a.tag == b.tag || a.tag == MPI_ANY_TAG || b.tag == MPI_ANY_TAG) &&
         (a.source == b.source || a.source == MPI_ANY_SOURCE || b.source == MPI_ANY_SOURCE);
}

static inline int next_rank(void) { return (world_rank + 1) % world_size; }
static inline int previous_rank(void) { return (world_rank + world_size - 1) % world_size; }

#define REQUIRE(condition, format, ...)                                                    \
  CHECK(condition, "rank %d, %s round with seed %d: " format, world_rank, plan.shape.name, \
        (int)plan.seed, ##__VA_ARGS__)
#define SUCCEED(call)                              \
  do {                                             \
    const int returned = (call);                   \
    REQUIRE(returned == MPI_SUCCESS, "%s", #call); \
  } while (0)

/* The function, or at random its form for large counts. */
#ifdef HPCR_LARGE_COUNTS
#define EITHER(name, ...) \
  (one_in(&plan.dice.own, 3) ? MPI_##name##_c(__VA_ARGS__) : MPI_##name(__VA_ARGS__))
#else
#define EITHER(name, ...) MPI_##name(__VA_ARGS__)
#endif

#endif
