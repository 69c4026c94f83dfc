/* A growing hash table from one word to two. All zeros is an empty one. */
#ifndef HPCR_BASE_MAP_H
#define HPCR_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t number;
  void *pointer;
} hpcr_map_value;

typedef struct {
  struct hpcr_map_entry *entries;
  unsigned bits;
  size_t count;
} hpcr_map;

bool hpcr_map_get(const hpcr_map *map, uint64_t key, hpcr_map_value *value);

/* NULL if the key is not there. It lasts until the next put or removal. */
hpcr_map_value *hpcr_map_find(const hpcr_map *map, uint64_t key);

/* False if memory ran out. */
bool hpcr_map_put(hpcr_map *map, uint64_t key, hpcr_map_value value);

/* False if the key was not there. */
bool hpcr_map_remove(hpcr_map *map, uint64_t key);

void hpcr_map_clear(hpcr_map *map);

#endif
