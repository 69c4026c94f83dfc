/* What the library keeps for one communicator. MPI lets only one thread at a time run a collective
 * on a communicator, so none of it needs a lock. */
#ifndef HPCR_COLL_TEAM_H
#define HPCR_COLL_TEAM_H

#include <mpi.h>

#include "coll/race.h"
#include "shm/exchange.h"
#include "stats/paths.h"

/* Each rank's share of the segment has one area for each staged algorithm, because a slow peer may
 * still be reading the last call's area while the next call's is being filled. */
#define HPCR_WHOLE_AREA_BYTES (64 * HPCR_KIB)
#define HPCR_SLICES_AREA_BYTES (256 * HPCR_KIB)

typedef enum { HPCR_UNPROBED, HPCR_ALLOWED, HPCR_DENIED } hpcr_permission;

typedef struct {
  /* HPCR_PATH_OPEN once shared memory is set up, otherwise why calls go to the host. */
  hpcr_path obstacle;
  size_t tiny_up_to; /* these two are set by hpcr_select_for */
  size_t whole_up_to;
  hpcr_exchange exchange;
  char *shares;
  size_t share_bytes;
  size_t cell_bytes; /* the slices area holds one cell for each rank */
  unsigned whole_turn;
  unsigned slices_turn;

  MPI_Comm comm;
  unsigned calls_so_far; /* these two count until set-up */
  size_t bytes_so_far;
  void *segment;
  size_t segment_bytes;
  uint64_t nonce;
  hpcr_permission single_copy;
  hpcr_race race;
} hpcr_team;

extern hpcr_team hpcr_world_team;

void hpcr_teams_init(bool oversubscribed);
void hpcr_teams_release(void);
hpcr_team *hpcr_find_other_team(MPI_Comm comm);

/* Local. NULL if the host rejects the handle. */
static inline hpcr_team *hpcr_find_team(MPI_Comm comm) {
  return comm == MPI_COMM_WORLD ? &hpcr_world_team : hpcr_find_other_team(comm);
}

/* Collective: notes a call on a new communicator, and sets it up once that is likely to pay. */
void hpcr_team_warm_up(hpcr_team *team, size_t bytes, bool at_once);

/* Collective: gives the team shared memory, or the same obstacle on every rank. */
void hpcr_team_set_up(hpcr_team *team, bool oversubscribed);

static inline char *hpcr_whole_area(const hpcr_team *team, int rank) {
  return team->shares + (size_t)rank * team->share_bytes;
}

static inline char *hpcr_slices_area(const hpcr_team *team, int rank) {
  return hpcr_whole_area(team, rank) + HPCR_WHOLE_AREA_BYTES;
}

#endif
