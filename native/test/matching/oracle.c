#include "test/matching/oracle.h"

static message *inbox;
static int inbox_count;
static struct {
  envelope envelope;
  int stage;
} * unclaimed;
static int stages_reached;
static int unclaimed_count;
static query *queries;
static int query_count;
static int query_room;
static int first_open;
static int clock_now;

static void expect(message coming, int stage) {
  inbox[inbox_count++] = coming;
  unclaimed[unclaimed_count].envelope = coming.envelope;
  unclaimed[unclaimed_count++].stage = stage;
}

void open_history(void) {
  const size_t messages = STEPS * ((size_t)batch_size() * (size_t)world_size + 1);
  query_room = 8 * (int)messages + 256;
  inbox = allocate(messages * sizeof *inbox);
  unclaimed = allocate(messages * sizeof *unclaimed);
  queries = allocate((size_t)query_room * sizeof *queries);
  inbox_count = unclaimed_count = query_count = first_open = stages_reached = 0;
  for (int step = 0; step < STEPS; step++) {
    for (int i = 0; i < batch_size() * world_size; i++)
      expect(planned_message(i % world_size, world_rank, step, i / world_size), 2 * step);
    expect(closing_message(previous_rank(), step), 2 * step + 1);
  }
}

void close_history(void) {
  free(inbox);
  free(unclaimed);
  free(queries);
}

int tick(void) { return ++clock_now; }

void count_on_next_messages(void) { stages_reached++; }

query *ask(envelope wanted, int capacity) {
  REQUIRE(query_count < query_room, "the history is full");
  queries[query_count] = (query){.wanted = wanted, .capacity = capacity};
  return &queries[query_count++];
}

static void claim(envelope met) {
  int first = -1;
  for (int i = 0; i < unclaimed_count; i++)
    if (overlap(unclaimed[i].envelope, met) &&
        (first < 0 || unclaimed[i].stage < unclaimed[first].stage))
      first = i;
  REQUIRE(first >= 0, "one message too many from %d with tag %d", met.source, met.tag);
  unclaimed[first] = unclaimed[--unclaimed_count];
}

void answer(query *asked, outcome how, int source, int tag) {
  asked->outcome = how;
  asked->ended_at = tick();
  asked->met = (envelope){asked->wanted.lane, source, tag};
  if (how == CANCELLED) {
    REQUIRE(asked->cancelled_at, "a receive was cancelled unasked");
    return;
  }
  REQUIRE(source >= 0 && tag >= 0 && overlap(asked->wanted, asked->met),
          "asked for source %d and tag %d, but got %d and %d", asked->wanted.source,
          asked->wanted.tag, source, tag);
  if (how != PROBED) claim(asked->met);
}

/* More messages fit than there are older receives that could take them. */
static bool is_sure_after(envelope wanted, int older) {
  int spare = 0;
  for (int i = 0; i < unclaimed_count; i++)
    spare += unclaimed[i].stage < stages_reached && overlap(unclaimed[i].envelope, wanted);
  while (first_open < query_count && queries[first_open].outcome != OPEN) first_open++;
  for (int i = first_open; i < older && spare > 0; i++)
    spare -= queries[i].outcome == OPEN && overlap(queries[i].wanted, wanted);
  return spare > 0;
}

bool is_sure(const query *asked) {
  return asked->cancelled_at || is_sure_after(asked->wanted, (int)(asked - queries));
}

bool would_be_sure(envelope wanted) { return is_sure_after(wanted, query_count); }

bool pick_unclaimed(envelope *found) {
  if (unclaimed_count) *found = unclaimed[roll(&plan.dice.own, (size_t)unclaimed_count)].envelope;
  return unclaimed_count > 0;
}

static void judge_match(query *asked, message due) {
  const int number = (int)(asked - queries);
  REQUIRE(asked->met.tag == due.envelope.tag, "query %d got tag %d, which overtook %d", number,
          asked->met.tag, due.envelope.tag);
  REQUIRE((asked->outcome == TRUNCATED) == (due.words > asked->capacity),
          "query %d: %d words from %d into %d, got %d", number, due.words, due.envelope.source,
          asked->capacity, asked->words);
  if (asked->outcome == ABANDONED) {
    asked->id = due.id;
    asked->words = due.words;
  }
  if (asked->outcome == TRUNCATED) return;
  REQUIRE(
      asked->words == due.words && (asked->outcome == PROBED || !due.words || asked->id == due.id),
      "query %d got message %d of %d words, not %d of %d", number, asked->id, asked->words, due.id,
      due.words);
}

/* Until it was cancelled, it came before all later queries. */
static void judge_cancel(const query *cancelled) {
  for (const query *later = cancelled + 1; later < queries + query_count; later++)
    REQUIRE(later->outcome == CANCELLED || later->outcome == ABANDONED ||
                later->ended_at > cancelled->cancelled_at ||
                !overlap(cancelled->wanted, later->met),
            "query %d overtook query %d", (int)(later - queries), (int)(cancelled - queries));
}

void judge_history(void) {
  int oldest = 0;
  for (query *asked = queries; asked < queries + query_count; asked++) {
    REQUIRE(asked->outcome != OPEN, "query %d is open", (int)(asked - queries));
    if (asked->outcome == CANCELLED) {
      judge_cancel(asked);
      continue;
    }
    const envelope wanted = {asked->wanted.lane, asked->met.source, asked->wanted.tag};
    while (oldest < inbox_count && !inbox[oldest].id) oldest++;
    int i = oldest;
    while (i < inbox_count && !(inbox[i].id && overlap(inbox[i].envelope, wanted))) i++;
    REQUIRE(i < inbox_count, "query %d met an earlier one's message", (int)(asked - queries));
    judge_match(asked, inbox[i]);
    if (asked->outcome != PROBED) inbox[i].id = 0;
  }
}
