#include "base/map.h"

#include <stdlib.h>

#include "base/bits.h"

typedef struct hpcr_map_entry {
  uint64_t key;
  hpcr_map_value value;
  bool is_used;
} entry;

static size_t capacity_of(const hpcr_map *map) { return map->entries ? (size_t)1 << map->bits : 0; }

/* The key's entry, or the free one where it belongs. */
static entry *place_of(const hpcr_map *map, uint64_t key) {
  size_t at = hpcr_scatter(key, map->bits);
  while (map->entries[at].is_used && map->entries[at].key != key)
    at = (at + 1) & (capacity_of(map) - 1);
  return &map->entries[at];
}

hpcr_map_value *hpcr_map_find(const hpcr_map *map, uint64_t key) {
  entry *found = map->entries ? place_of(map, key) : NULL;
  return found && found->is_used ? &found->value : NULL;
}

bool hpcr_map_get(const hpcr_map *map, uint64_t key, hpcr_map_value *value) {
  const hpcr_map_value *found = hpcr_map_find(map, key);
  if (found) *value = *found;
  return found;
}

static bool grow(hpcr_map *map) {
  const unsigned bits = map->entries ? map->bits + 1 : 3;
  const hpcr_map larger = {calloc((size_t)1 << bits, sizeof(entry)), bits, map->count};
  if (!larger.entries) return false;
  for (size_t at = 0; at < capacity_of(map); at++) {
    if (map->entries[at].is_used) *place_of(&larger, map->entries[at].key) = map->entries[at];
  }
  free(map->entries);
  *map = larger;
  return true;
}

bool hpcr_map_put(hpcr_map *map, uint64_t key, hpcr_map_value value) {
  if ((!map->entries || 4 * map->count >= 3 * capacity_of(map)) && !grow(map)) return false;
  entry *place = place_of(map, key);
  map->count += !place->is_used;
  *place = (entry){key, value, true};
  return true;
}

bool hpcr_map_remove(hpcr_map *map, uint64_t key) {
  entry *found = map->entries ? place_of(map, key) : NULL;
  if (!found || !found->is_used) return false;
  found->is_used = false;
  map->count--;
  /* A search stops at a free entry, so those that follow it are placed again. */
  const size_t mask = capacity_of(map) - 1;
  for (size_t at = (size_t)(found - map->entries) + 1; map->entries[at & mask].is_used; at++) {
    const entry moved = map->entries[at & mask];
    map->entries[at & mask].is_used = false;
    *place_of(map, moved.key) = moved;
  }
  return true;
}

void hpcr_map_clear(hpcr_map *map) {
  free(map->entries);
  *map = (hpcr_map){0};
}
