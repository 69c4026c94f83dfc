#include "test/differential/wishes.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "test/check.h"

enum { MOST_WISHES = 1000 + HPCR_COLLECTIVE_COUNT, TINY_BYTES = 56 };

wish wishes[MOST_WISHES];
size_t wish_count;
bool wishes_reproducible;

hpcr_level level_of(hpcr_path algorithm) {
  if (algorithm == HPCR_PATH_NONBLOCKING || algorithm == HPCR_PATH_EXCHANGE)
    return HPCR_LEVEL_LEADERS;
  const bool spans_nodes = algorithm == HPCR_PATH_HIERARCHICAL || algorithm == HPCR_PATH_LANES ||
                           algorithm == HPCR_PATH_TREE;
  return spans_nodes ? HPCR_LEVEL_COMM : HPCR_LEVEL_NODE;
}

static hpcr_path algorithm_named(const char *name) {
  for (hpcr_path path = HPCR_PATH_TINY; hpcr_path_is_ours(path); path++) {
    if (strcmp(name, hpcr_path_name(path)) == 0) return path;
  }
  CHECK(strcmp(name, "host") == 0, "no algorithm %s", name);
  return HPCR_PATH_RULE;
}

static void read_variable(hpcr_collective collective) {
  char name[64];
  snprintf(name, sizeof name, "HPCR_COLL_%s_ALGORITHM", hpcr_collective_name(collective));
  for (char *letter = name; *letter; letter++) *letter = (char)toupper(*letter);
  const char *value = getenv(name);
  if (!value || strcmp(value, "auto") == 0) return;
  const hpcr_path algorithm = algorithm_named(value);
  CHECK(hpcr_path_is_ours(algorithm), "%s=host leaves nothing to compare", name);
  wishes[wish_count++] =
      (wish){collective, level_of(algorithm), 0, SIZE_MAX, 0, SIZE_MAX, algorithm};
}

static const char *next_field(char **rule) {
  CHECK(*rule, "a rule in HPCR_RULES lacks a field");
  return strsep(rule, ",");
}

static size_t next_limit(char **rule) {
  const char *field = next_field(rule);
  return *field ? strtoull(field, NULL, 10) : SIZE_MAX;
}

static void read_rule(char *rule) {
  CHECK(wish_count < MOST_WISHES, "too many rules");
  wish *it = &wishes[wish_count++];
  const char *name = next_field(&rule);
  while (strcmp(name, hpcr_collective_name(it->collective)) != 0)
    CHECK(++it->collective < HPCR_COLLECTIVE_COUNT, "no collective %s", name);
  const char *level = next_field(&rule);
  it->level = strcmp(level, "comm") == 0   ? HPCR_LEVEL_COMM
              : strcmp(level, "node") == 0 ? HPCR_LEVEL_NODE
                                           : HPCR_LEVEL_LEADERS;
  it->least_ranks = next_limit(&rule);
  it->most_ranks = next_limit(&rule);
  it->least_bytes = next_limit(&rule);
  it->most_bytes = next_limit(&rule);
  it->algorithm = algorithm_named(next_field(&rule));
}

void wishes_read(void) {
  const char *reproducible = getenv("HPCR_COLL_REPRODUCIBLE");
  wishes_reproducible = reproducible && strcmp(reproducible, "true") == 0;
  for (hpcr_collective collective = 0; collective < HPCR_COLLECTIVE_COUNT; collective++)
    read_variable(collective);
  const char *rules = getenv("HPCR_RULES");
  char *copy = strdup(rules ? rules : "");
  for (char *rest = copy; rest && *rest;) read_rule(strsep(&rest, ";"));
  free(copy);
}

hpcr_path wished_for(hpcr_collective collective, hpcr_level level, int ranks, size_t bytes) {
  const bool sends_all_blocks =
      collective == HPCR_ALLTOALL || collective == HPCR_REDUCE_SCATTER_BLOCK;
  const bool is_tiny = bytes * (sends_all_blocks ? (size_t)ranks : 1) <= TINY_BYTES;
  for (const wish *it = wishes; it < wishes + wish_count; it++) {
    if (it->collective == collective && it->level == level && (size_t)ranks >= it->least_ranks &&
        (size_t)ranks <= it->most_ranks && bytes >= it->least_bytes && bytes <= it->most_bytes &&
        (is_tiny || it->algorithm != HPCR_PATH_TINY) &&
        (ranks == 2 || it->algorithm != HPCR_PATH_EXCHANGE))
      return it->algorithm;
  }
  return HPCR_PATH_OPEN;
}
