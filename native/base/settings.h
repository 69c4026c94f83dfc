/* The library's settings, read from the environment once. The CLI validates and delivers them. */
#ifndef HPCR_BASE_SETTINGS_H
#define HPCR_BASE_SETTINGS_H

#include <stdbool.h>

typedef struct {
  bool collectives_on;             /* HPCR_COLL_PRIORITY is not negative */
  bool oversubscribed;             /* HPCR_OVERSUBSCRIBED: this host has more ranks than cores */
  const char *allreduce_algorithm; /* HPCR_COLL_ALLREDUCE_ALGORITHM; NULL for auto */
  const char *simd;                /* HPCR_SIMD; NULL for auto */
} hpcr_settings;

hpcr_settings hpcr_settings_read(void);

/* `otherwise` if the variable is unset or no integer. */
long hpcr_env_integer(const char *name, long otherwise);

#endif
