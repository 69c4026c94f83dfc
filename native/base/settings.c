#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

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

hpcr_settings hpcr_settings_read(void) {
  return (hpcr_settings){
      .collectives_on = hpcr_env_integer("HPCR_COLL_PRIORITY", 0) >= 0,
      .oversubscribed = hpcr_env_integer("HPCR_OVERSUBSCRIBED", 0) != 0,
      .allreduce_algorithm = choice("HPCR_COLL_ALLREDUCE_ALGORITHM"),
      .simd = choice("HPCR_SIMD"),
  };
}
