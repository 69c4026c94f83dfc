/* A case's communicator, and how its ranks lie on nodes. */
#ifndef HPCR_TEST_DIFFERENTIAL_GROUP_H
#define HPCR_TEST_DIFFERENTIAL_GROUP_H

#include <mpi.h>

#include "test/differential/dice.h"

enum { MOST_RANKS = 32 };

typedef struct {
  MPI_Comm comm;
  const char *kind;
  int rank;
  int size;
  int nodes;
  int calls_before_set_up;
} group;

/* Both are collective over MPI_COMM_WORLD. */
void group_find_nodes(void);
group group_roll(dice *all);

bool group_world_spans_nodes(void);
void group_free(group *ranks);

/* Before each case. The library stops setting communicators up after 16 in a row did little work.
 */
void group_earn_set_ups(void);

#endif
