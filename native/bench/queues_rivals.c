#include "bench/queues_rivals.h"

#include <stdlib.h>

#include "base/bits.h"
#include "bench/output.h"

/* Nodes lie packed in a pool, which is the best case for a list: an MPI's requests are larger. */
typedef struct node {
  struct node *next;
  hpcr_envelope envelope;
  uint32_t value;
  uint64_t sequence;
} node;

typedef struct {
  node *head;
  node **tail;
} list;

enum { BINS = 1021 }; /* as many as UCX has */

static node *pool;
static node *spare;
static uint64_t appended;
static list unhashed;
static list bins[BINS];
static hpcr_queue queue;

static void open_lists(const rival *self, size_t most_entries) {
  (void)self;
  pool = spare = calloc(most_entries, sizeof *pool);
  if (!pool) fail("out of memory for the queues; choose a smaller depth");
  for (size_t i = 1; i < most_entries; i++) pool[i - 1].next = &pool[i];
  unhashed = (list){NULL, &unhashed.head};
  for (size_t i = 0; i < BINS; i++) bins[i] = (list){NULL, &bins[i].head};
}

static void close_lists(void) { free(pool); }

static void push(list *onto, hpcr_envelope envelope, uint32_t value) {
  node *fresh = spare;
  spare = fresh->next;
  *fresh = (node){NULL, envelope, value, appended++};
  *onto->tail = fresh;
  onto->tail = &fresh->next;
}

/* The link to the first node that fits and came before `sequence`, or NULL. */
HPCR_INLINE node **walk(list *along, hpcr_envelope query, uint64_t sequence) {
  for (node **link = &along->head; *link && (*link)->sequence < sequence; link = &(*link)->next) {
    const hpcr_envelope entry = (*link)->envelope;
    if ((entry.tag == query.tag || entry.tag == HPCR_ANY) &&
        (entry.source == query.source || entry.source == HPCR_ANY)) {
      return link;
    }
  }
  return NULL;
}

static uint32_t unlink_node(list *from, node **link) {
  if (!link) return NO_MATCH;
  node *found = *link;
  *link = found->next;
  if (!found->next) from->tail = link;
  found->next = spare;
  spare = found;
  return found->value;
}

static void append_to_list(hpcr_envelope envelope, uint32_t value) {
  push(&unhashed, envelope, value);
}

static uint32_t take_from_list(hpcr_envelope query) {
  return unlink_node(&unhashed, walk(&unhashed, query, UINT64_MAX));
}

static list *bin_of(hpcr_envelope envelope) {
  return &bins[((uint32_t)envelope.tag % BINS + (uint32_t)envelope.source) % BINS];
}

static void append_to_hash(hpcr_envelope envelope, uint32_t value) {
  push(hpcr_has_wildcard(envelope) ? &unhashed : bin_of(envelope), envelope, value);
}

static uint32_t take_from_hash(hpcr_envelope query) {
  list *bin = bin_of(query);
  node **exact = walk(bin, query, UINT64_MAX);
  node **older = walk(&unhashed, query, exact ? (*exact)->sequence : UINT64_MAX);
  return older ? unlink_node(&unhashed, older) : unlink_node(bin, exact);
}

static void reserve(size_t more) {
  if (!hpcr_queue_reserve(&queue, more))
    fail("out of memory for the queues; choose a smaller depth");
}

static void open_queue(const rival *self, size_t most_entries) {
  hpcr_queue_use_kernel(&self->kernel);
  reserve(most_entries);
}

static void close_queue(void) {
  hpcr_queue_release(&queue);
  hpcr_queue_use_kernel(NULL);
}

static void append_to_queue(hpcr_envelope envelope, uint32_t value) {
  reserve(1);
  hpcr_queue_append(&queue, envelope, value);
}

static uint32_t take_from_queue(hpcr_envelope query) {
  const hpcr_found found = hpcr_queue_find(&queue, query);
  if (!found.is_found) return NO_MATCH;
  hpcr_queue_remove(&queue, found);
  return found.value;
}

static rival queue_with(const char *name, hpcr_scan_kernel kernel) {
  return (rival){name, kernel, open_queue, append_to_queue, take_from_queue, close_queue};
}

size_t list_rivals(rival rivals[MOST_RIVALS]) {
  static const char *const kernels[] = {"portable", "avx2", "avx512"};
  size_t count = 0;
  rivals[count++] = (rival){"list", {0}, open_lists, append_to_list, take_from_list, close_lists};
  rivals[count++] = (rival){"hash", {0}, open_lists, append_to_hash, take_from_hash, close_lists};
  for (size_t i = 0; i < HPCR_LENGTH(kernels); i++) {
    const hpcr_scan_kernel *kernel = hpcr_scan_kernel_named(kernels[i]);
    if (!kernel) continue;
    rivals[count] = queue_with(kernel->name, *kernel);
    rivals[count++].kernel.deepest = UINT32_MAX;
  }
  const hpcr_scan_kernel *forced = hpcr_scan_kernel_named(getenv("HPCR_SIMD"));
  rivals[count++] = queue_with("hpcrun", forced ? *forced : *hpcr_scan_kernel_named(NULL));
  return count;
}
