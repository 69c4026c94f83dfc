#include "base/settings.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

long hpcr_env_integer(const char *name, long otherwise) {
  const char *text = getenv(name);
  if (!text || !*text) return otherwise;
  char *rest = NULL;
  long value = strtol(text, &rest, 10);
  return *rest ? otherwise : value;
}

static const char *choice(const char *name) {
  const char *text = getenv(name);
  return text && *text && strcmp(text, "auto") != 0 ? text : NULL;
}

static long within(const char *name, long least, long most, long otherwise) {
  const long value = hpcr_env_integer(name, otherwise);
  return value < least || value > most ? otherwise : value;
}

hpcr_settings hpcr_settings_read(void) {
  const char *reproducible = getenv("HPCR_COLL_REPRODUCIBLE");
  const char *rules = getenv("HPCR_RULES");
  const long segment = within("HPCR_COLL_SEGMENT_SIZE", 1L << 10, 1L << 26, 1L << 20);
  return (hpcr_settings){
      .priority = hpcr_env_integer("HPCR_COLL_PRIORITY", 50),
      .is_reproducible = reproducible && strcmp(reproducible, "true") == 0,
      .ranks_per_node = (int)within("HPCR_COLL_RANKS_PER_NODE", 0, INT_MAX, 0),
      .segment_bytes = hpcr_align_down((size_t)segment, HPCR_CACHE_LINE),
      .rules = rules ? rules : "",
      .simd = choice("HPCR_SIMD"),
      .oversubscribed = hpcr_env_integer("HPCR_OVERSUBSCRIBED", 0) != 0,
  };
}

const char *hpcr_settings_algorithm(const char *collective) {
  char name[64];
  snprintf(name, sizeof name, "HPCR_COLL_%s_ALGORITHM", collective);
  /* Not toupper, which in a Turkish locale leaves 'i' alone. */
  for (char *letter = name; *letter; letter++) {
    if (*letter >= 'a' && *letter <= 'z') *letter = (char)(*letter - 'a' + 'A');
  }
  return choice(name);
}
