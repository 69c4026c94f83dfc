/* What a rank's matcher has done, and what waits in its queues. It lies in the rank's entry of the
 * board, and has one writer. */
#ifndef HPCR_STATS_MATCHING_H
#define HPCR_STATS_MATCHING_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  HPCR_MATCH_UNSTARTED,
  HPCR_MATCH_OFF,
  HPCR_MATCH_THREADS,      /* some rank has MPI_THREAD_MULTIPLE */
  HPCR_MATCH_RANKS_DIFFER, /* some rank lacks the library, or has it off */
  HPCR_MATCH_AUTO,
  HPCR_MATCH_ALWAYS,
} hpcr_match_mode;

enum { HPCR_MOST_LISTED = 8 };

/* A negative source or tag is a wildcard. */
typedef struct {
  int32_t source; /* in its communicator */
  int32_t tag;
  bool is_in_world; /* that is MPI_COMM_WORLD */
} hpcr_listed;

typedef struct {
  uint64_t waiting;  /* now */
  uint64_t deepest;  /* in one communicator */
  uint64_t entered;  /* receives that were held, or messages that were kept for a later receive */
  uint64_t searches; /* while it had entries */
  uint64_t passed;   /* by all searches: the older entries that a list would have walked over */
  uint32_t listed_count;
  hpcr_listed listed[HPCR_MOST_LISTED]; /* the oldest */
} hpcr_queue_ledger;

typedef struct {
  hpcr_match_mode mode;
  char kernel[16];
  uint64_t engagements;
  uint64_t back_offs;        /* because matches were near the head */
  uint64_t memory_back_offs; /* because memory ran out */
  uint64_t hand_overs;       /* of held receives, before a call that may block in the host */
  uint64_t taken_back;       /* receives, from the host */
  bool are_lists_current;    /* they are written when the rank waits, and outdated by any change */
  hpcr_queue_ledger posted;
  hpcr_queue_ledger unexpected;
} hpcr_match_ledger;

#endif
