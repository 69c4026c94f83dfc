/* A lane is a communicator's two queues. These always hold:
 * - a receive that only the host knows of is older than all in the posted queue;
 * - a kept message is older than all that the host has from its source;
 * - no kept message fits a receive that waits, here or in the host. */
#ifndef HPCR_MATCH_LANES_H
#define HPCR_MATCH_LANES_H

#include "match/account.h"
#include "match/entries.h"

typedef enum {
  HPCR_PASSING, /* the posted queue is empty, and receives go to the host */
  HPCR_HOLDING, /* its receives are held */
  HPCR_HOSTING, /* its receives are hosted */
} hpcr_stance;

typedef struct {
  MPI_Comm comm; /* MPI_COMM_NULL once it is closed */
  int ranks;
  bool is_barred; /* from probing with wildcards */
  hpcr_stance stance;
  hpcr_queue posted;
  hpcr_queue unexpected;
  uint32_t kept_from[HPCR_SOURCE_CLASSES];
  int64_t unexpected_credit;
  hpcr_account account;
} hpcr_lane;

#ifdef OPEN_MPI
enum { HPCR_IS_OPEN_MPI = true };
#else
enum { HPCR_IS_OPEN_MPI = false };
#endif
enum { HPCR_HAS_LIST_PER_SOURCE = HPCR_IS_OPEN_MPI };

extern hpcr_lane hpcr_lanes[1 << HPCR_LANE_BITS];
extern size_t hpcr_lane_count;

#define HPCR_EACH_LANE(lane) \
  for (hpcr_lane * (lane) = hpcr_lanes; (lane) < hpcr_lanes + hpcr_lane_count; (lane)++)

static inline hpcr_lane *hpcr_lane_of(MPI_Comm comm) {
  HPCR_EACH_LANE(lane) {
    if (lane->comm == comm && comm != MPI_COMM_NULL) return lane;
  }
  return NULL;
}

static inline bool hpcr_is_holding(const hpcr_lane *lane) {
  return lane->stance == HPCR_HOLDING && lane->posted.size;
}

/* Whether the matcher may begin to hold or to keep there. A request that is on loan must stay
 * what it is. */
static inline bool hpcr_may_engage(const hpcr_lane *lane) {
  return !lane->is_barred && !hpcr_matcher.is_closed && !hpcr_matcher.is_busy &&
         !hpcr_matcher.blocking_calls_under_way && !hpcr_matcher.loans_under_way;
}

/* False inside a collective or MPI-IO, whose requests may never come back through the hooks. */
bool hpcr_is_programs_own_call(void);
bool hpcr_is_in_collective(void);

/* 0 for a communicator that cannot have a lane. */
int hpcr_ranks_of(MPI_Comm comm);

/* Its lane, or a new one, or NULL. */
hpcr_lane *hpcr_lane_open(MPI_Comm comm);

/* Reads the communicator's hints again. */
void hpcr_lane_review(hpcr_lane *lane);

/* It is passing, and has no kept messages. */
void hpcr_lane_close(hpcr_lane *lane);

#endif
