/* The names of the matcher's modes in messages to hpcrun. */
#ifndef HPCR_STATS_MATCH_MODES_H
#define HPCR_STATS_MATCH_MODES_H

#include <stddef.h>

#include "stats/matching.h"

/* NULL if it has not started, and for a value that the program has scribbled. */
static inline const char *hpcr_match_mode_name(hpcr_match_mode mode) {
  switch (mode) {
    case HPCR_MATCH_OFF:
      return "off";
    case HPCR_MATCH_THREADS:
      return "threads";
    case HPCR_MATCH_RANKS_DIFFER:
      return "ranks_differ";
    case HPCR_MATCH_AUTO:
      return "auto";
    case HPCR_MATCH_ALWAYS:
      return "always";
    default:
      return NULL;
  }
}

#endif
