/* The matcher's queue with every kernel, against a plain array. The AVX-512 source runs under
 * SIMDe, and natively as well where the processor has it. */
#include <string.h>

#include "base/bits.h"
#include "match/scan.h"
#include "test/check.h"

hpcr_scan_fn hpcr_scan_avx512_simde;

enum { MOST_MODELLED = 700, BYTES_PER_ENTRY = 44 };

/* Counts what the queue allocates, and can refuse it; the linker puts these in malloc's place. */
static struct {
  size_t calls;
  size_t last_bytes;
  bool is_exhausted;
} heap;

static bool may_allocate(size_t bytes) {
  heap.calls++;
  if (!heap.is_exhausted) heap.last_bytes = bytes;
  return !heap.is_exhausted;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t bytes);
void *__real_realloc(void *block, size_t bytes);
void *__wrap_malloc(size_t bytes) { return may_allocate(bytes) ? __real_malloc(bytes) : NULL; }
void *__wrap_realloc(void *block, size_t bytes) {
  return may_allocate(bytes) ? __real_realloc(block, bytes) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier)

static uint64_t seed = 1;
static uint32_t below(size_t bound) { return (uint32_t)((hpcr_next_random(&seed) >> 16) % bound); }

static hpcr_scan_kernel tested;
static size_t scans;

static uint32_t counted_scan(const int32_t *tags, const int32_t *sources, uint32_t from,
                             uint32_t to, hpcr_envelope query) {
  scans++;
  return tested.scan(tags, sources, from, to, query);
}

static bool fits(hpcr_envelope entry, hpcr_envelope query) {
  return (entry.tag == query.tag || entry.tag == HPCR_ANY || query.tag == HPCR_ANY) &&
         (entry.source == query.source || entry.source == HPCR_ANY || query.source == HPCR_ANY);
}

typedef struct {
  uint32_t sources;
  uint32_t tags;
  uint32_t wild_percent;
  bool has_wild_queries; /* or else wild entries */
} traffic;

/* Small numbers, the largest, and some that differ in their high bits alone. */
static int32_t random_field(uint32_t kinds, uint32_t wild_percent) {
  if (below(100) < wild_percent) return HPCR_ANY;
  const int32_t kind = (int32_t)below(kinds);
  const int32_t forms[] = {kind / 3, INT32_MAX - kind / 3, (kind / 3 + 1) << 20};
  return forms[kind % 3];
}

static hpcr_envelope random_envelope(const traffic *mix, bool is_query) {
  const uint32_t wild_percent = is_query == mix->has_wild_queries ? mix->wild_percent : 0;
  const int32_t source = random_field(mix->sources, wild_percent);
  return (hpcr_envelope){source, random_field(mix->tags, wild_percent)};
}

/* Every range of a few groups, with entries that fit outside it too. */
static void check_scan(bool has_wild_queries) {
  enum { SLOTS = 4 * HPCR_LANES };
  const traffic mix = {3, 6, 15, has_wild_queries};
  int32_t tags[SLOTS];
  int32_t sources[SLOTS];
  for (size_t i = 0; i < SLOTS; i++) {
    const hpcr_envelope entry =
        below(4) ? random_envelope(&mix, false) : (hpcr_envelope){HPCR_GONE, HPCR_GONE};
    tags[i] = entry.tag;
    sources[i] = entry.source;
  }
  for (uint32_t from = 0; from <= SLOTS; from++) {
    for (uint32_t to = from; to <= SLOTS; to++) {
      const hpcr_envelope query = random_envelope(&mix, true);
      uint32_t slot = from;
      while (slot < to && (tags[slot] == HPCR_GONE ||
                           !fits((hpcr_envelope){sources[slot], tags[slot]}, query))) {
        slot++;
      }
      CHECK(tested.scan(tags, sources, from, to, query) == slot, "%s, [%u, %u), source %d, tag %d",
            tested.name, from, to, query.source, query.tag);
    }
  }
}

static hpcr_queue queue;

static struct {
  hpcr_envelope envelopes[MOST_MODELLED];
  uint32_t values[MOST_MODELLED];
  size_t size;
  size_t reserved;
  uint32_t next_value;
} model;

static struct {
  size_t by_bins;
  size_t by_scan;
  size_t failed_reserves;
  size_t passed;
  size_t passed_error;
} seen;

static void model_remove(size_t index) {
  const size_t later = --model.size - index;
  memmove(&model.envelopes[index], &model.envelopes[index + 1], later * sizeof *model.envelopes);
  memmove(&model.values[index], &model.values[index + 1], later * sizeof *model.values);
}

/* Uses up each reservation, with whatever comes in between, before it makes the next. */
static void step_append(const traffic *mix) {
  if (!model.reserved) {
    const size_t more = below(4) ? 1 : 1 + below(40);
    if (!hpcr_queue_reserve(&queue, more)) {
      CHECK(heap.is_exhausted, "%s: no room though there is memory", tested.name);
      seen.failed_reserves++;
      return;
    }
    model.reserved = more;
  }
  model.reserved--;
  CHECK(queue.end < queue.capacity, "%s: a reservation was not kept", tested.name);
  model.envelopes[model.size] = random_envelope(mix, false);
  model.values[model.size] = model.next_value--;
  hpcr_queue_append(&queue, model.envelopes[model.size], model.values[model.size]);
  model.size++;
}

static hpcr_found checked_find(hpcr_envelope query, size_t *index) {
  size_t older = 0;
  while (older < model.size && !fits(model.envelopes[older], query)) older++;
  const size_t scans_before = scans;
  const hpcr_found found = hpcr_queue_find(&queue, query);
  CHECK(found.is_found == (older < model.size) &&
            (!found.is_found || found.value == model.values[older]),
        "%s: source %d, tag %d should pass %zu of %zu", tested.name, query.source, query.tag, older,
        model.size);
  CHECK(older && found.is_found ? found.passed > 0 && found.passed < model.size
                                : found.passed == older,
        "%s: passed %u, not %zu of %zu", tested.name, found.passed, older, model.size);
  if (older && found.is_found) {
    seen.by_scan += scans > scans_before;
    seen.by_bins += scans == scans_before;
    seen.passed += older;
    seen.passed_error += hpcr_max(older, found.passed) - hpcr_min(older, found.passed);
  }
  *index = older;
  return found;
}

static void step_take(const traffic *mix) {
  hpcr_envelope query = random_envelope(mix, true);
  if (model.size && below(3)) {
    const hpcr_envelope aim = model.envelopes[below(4) ? below(model.size) : model.size - 1];
    if (aim.source != HPCR_ANY && query.source != HPCR_ANY) query.source = aim.source;
    if (aim.tag != HPCR_ANY && query.tag != HPCR_ANY) query.tag = aim.tag;
  }
  size_t index = 0;
  size_t probed = 0;
  const hpcr_found found = checked_find(query, &index);
  if (!below(8)) checked_find(random_envelope(mix, true), &probed);
  if (!found.is_found) return;
  hpcr_queue_remove(&queue, found);
  model_remove(index);
}

static void step_cancel(void) {
  if (!model.size) return;
  const size_t index = below(4) ? below(model.size) : model.size - 1;
  hpcr_queue_cancel(&queue, model.envelopes[index], model.values[index]);
  model_remove(index);
}

static bool is_next(uint32_t value, void *left) {
  CHECK(value == model.values[--*(size_t *)left], "%s: visited %u", tested.name, value);
  return true;
}

static bool is_spared(uint32_t value) { return value % 5; }

static void step_thin_out(void) {
  hpcr_queue_retain(&queue, is_spared);
  for (size_t i = model.size; i-- > 0;) {
    if (!is_spared(model.values[i])) model_remove(i);
  }
  size_t left = model.size;
  hpcr_queue_visit(&queue, HPCR_NEWEST_FIRST, is_next, &left);
  CHECK(left == 0, "%s: %zu were not visited", tested.name, left);
}

static void check_oldest(size_t most) {
  hpcr_envelope oldest[MOST_MODELLED];
  const size_t count = hpcr_queue_oldest(&queue, oldest, most);
  const size_t wanted = hpcr_min(most, model.size);
  const bool has_gaps = queue.end - queue.first > queue.size;
  CHECK((count == wanted || (has_gaps && count > 0 && count < wanted)) &&
            memcmp(oldest, model.envelopes, count * sizeof *oldest) == 0,
        "%s: the oldest %zu of %zu", tested.name, most, model.size);
}

/* The depth drifts towards one goal after another, so that the bins come and go. */
static void check_against_model(const traffic *mix) {
  size_t goal = 0;
  model.size = model.reserved = 0;
  model.next_value = UINT32_MAX;
  for (size_t step = 0; step < 12000; step++) {
    if (step % 1500 == 0) goal = below(below(3) ? MOST_MODELLED : 40);
    if (step % 100 == 0) heap.is_exhausted = !below(4);
    if (model.size < MOST_MODELLED && below(10) < (model.size < goal ? 8U : 2U)) {
      step_append(mix);
    } else if (below(6)) {
      step_take(mix);
    } else {
      step_cancel();
    }
    if (!below(400)) step_thin_out();
    if (!below(6000)) {
      hpcr_queue_clear(&queue);
      model.size = 0;
    }
    CHECK(queue.size == model.size, "%s: %u entries, not %zu", tested.name, queue.size, model.size);
    if (!below(50)) check_oldest(below(MOST_MODELLED));
  }
  heap.is_exhausted = false;
  hpcr_queue_release(&queue);
}

static void check_kernel(hpcr_scan_kernel kernel) {
  static const traffic mixes[] = {{1, 1, 0, false},    {1, 3, 30, false},  {4, 8, 10, false},
                                  {3, 3000, 1, false}, {300, 2, 3, false}, {60, 60, 25, false}};
  static hpcr_scan_kernel counting;
  counting = tested = kernel;
  counting.scan = counted_scan;
  hpcr_queue_use_kernel(&counting);
  memset(&seen, 0, sizeof seen);
  seed = 1;
  for (size_t i = 0; i < 2 * HPCR_LENGTH(mixes); i++) {
    traffic mix = mixes[i / 2];
    mix.has_wild_queries = i % 2;
    check_scan(mix.has_wild_queries);
    check_against_model(&mix);
  }
  CHECK(seen.by_scan > 1000 && seen.by_bins > 1000 && seen.failed_reserves > 20,
        "%s: %zu scans, %zu look-ups, %zu failed reserves", tested.name, seen.by_scan, seen.by_bins,
        seen.failed_reserves);
  CHECK(seen.passed_error < seen.passed / 3, "%s: off by %zu in %zu passed", tested.name,
        seen.passed_error, seen.passed);
  printf("%s ", tested.name);
}

static void append(int32_t source, uint32_t tag, uint32_t value) {
  CHECK(hpcr_queue_reserve(&queue, 1), "no room after %u", queue.size);
  hpcr_queue_append(&queue, (hpcr_envelope){source, (int32_t)tag}, value);
}

/* Returns how many it passed. */
static uint32_t take(uint32_t tag, uint32_t value) {
  const hpcr_found found = hpcr_queue_find(&queue, (hpcr_envelope){1, (int32_t)tag});
  CHECK(found.is_found && found.value == value, "tag %u should give %u", tag, value);
  hpcr_queue_remove(&queue, found);
  return found.passed;
}

/* With scans, or a walk past the entries that share tag 0, this would take minutes. */
static void check_million(void) {
  enum { DEPTH = 1000000, SHARED = DEPTH / 4 };
  uint32_t *order = allocate(DEPTH * sizeof *order);
  for (uint32_t i = 0; i < DEPTH; i++) {
    const uint32_t other = below(i + 1);
    order[i] = order[other];
    order[other] = i;
    append(i % 2 ? HPCR_ANY : 1, i < SHARED ? 0 : i, i);
    CHECK(i < 256 || heap.last_bytes <= (size_t)BYTES_PER_ENTRY * queue.size,
          "%zu bytes for %u entries", heap.last_bytes, queue.size);
  }
  const size_t scans_before = scans;
  uint32_t next_shared = 0;
  for (uint32_t i = 0; i < DEPTH; i++) {
    const bool is_shared = order[i] < SHARED;
    take(is_shared ? 0 : order[i], is_shared ? next_shared++ : order[i]);
  }
  CHECK(queue.size == 0 && scans - scans_before <= tested.deepest, "%u left, %zu scans", queue.size,
        scans - scans_before);
  free(order);
  hpcr_queue_release(&queue);
}

/* Once a depth has been reached, nothing that stays within it allocates. */
static void check_steady_state(uint32_t depth) {
  append(1, INT32_MAX, 0);
  for (uint32_t i = 0; i < depth; i++) append(1, i, i);
  const size_t calls = heap.calls;
  for (uint32_t i = 0; i < 5 * depth; i++) {
    const uint32_t passed = take(i, i);
    CHECK(passed == 1, "passed %u behind one waiting entry, at depth %u", passed, depth);
    append(1, i + depth, i + depth);
  }
  hpcr_queue_clear(&queue);
  for (uint32_t i = 0; i < depth; i++) append(1, i, i);
  for (uint32_t i = 0; i < depth; i++) CHECK(take(i, i) == 0 && !queue.bin_count, "in order");
  CHECK(heap.calls == calls, "%zu allocations at depth %u", heap.calls - calls, depth);
  hpcr_queue_release(&queue);
}

static void check_refusals(void) {
  CHECK(!hpcr_queue_choose_kernel("sse"), "an unknown kernel");
  CHECK(strcmp(hpcr_queue_choose_kernel("portable"), "portable") == 0, "the portable kernel");
  append(1, 7, 8);
  CHECK(!hpcr_queue_reserve(&queue, SIZE_MAX) && !hpcr_queue_reserve(&queue, UINT32_MAX),
        "too many");
  take(7, 8);
  hpcr_queue_release(&queue);
}

int main(void) {
  static const char *const names[] = {"portable", "avx2", "avx512"};
  printf("queue kernels: ");
#ifdef HPCR_HAS_SIMDE
  check_kernel((hpcr_scan_kernel){"avx512-simde", NULL, hpcr_scan_avx512_simde, 64});
#endif
  for (size_t i = 0; i < HPCR_LENGTH(names); i++) {
    const hpcr_scan_kernel *kernel = hpcr_scan_kernel_named(names[i]);
    if (kernel) check_kernel(*kernel);
  }
  check_million();
  for (uint32_t depth = 1; depth < 9000; depth += 1 + depth / 8) check_steady_state(depth);
  check_refusals();
  putchar('\n');
  return 0;
}
