/* Open MPI's own hierarchical collectives, as this process's parameters have left them. */
#ifndef HPCR_HOST_HAN_H
#define HPCR_HOST_HAN_H

#include "base/collectives.h"

typedef struct {
  bool is_loaded;
  int priority;
  int rival_priority;   /* the highest of the other components that could run in its place */
  bool is_reproducible; /* it then leaves reductions to another component */
} hpcr_han;

/* After MPI_Init. */
hpcr_han hpcr_host_han(void);

static inline bool hpcr_han_is_first(const hpcr_han *han) {
  return han->is_loaded && han->priority > han->rival_priority;
}

/* Whether HAN runs the collective on several hosts, of which some have several ranks. */
bool hpcr_han_serves(const hpcr_han *han, hpcr_collective collective, bool hosts_are_equal);

#endif
