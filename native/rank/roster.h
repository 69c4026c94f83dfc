/* The ranks that have come to a keeper. */
#ifndef HPCR_RANK_ROSTER_H
#define HPCR_RANK_ROSTER_H

#include "base/process.h"
#include "rank/door.h"
#include "stats/board.h"

typedef struct {
  hpcr_process rank;   /* its hpcr-rank */
  hpcr_process daemon; /* the launcher's process that started it */
  uint64_t reported;   /* the state that hpcrun last heard of */
  bool has_sent_profile;
} hpcr_arrival;

typedef struct {
  hpcr_board *board;
  int board_fd;
  int size; /* of the whole job */
  int count;
  /* Where the ranks' stdin comes from, and their stdout and stderr go; -1 leaves it to the
   * launcher. */
  int streams[HPCR_STREAMS];
  hpcr_arrival *arrivals; /* in the order of the board's entries */
  uint64_t stopped_ns;    /* when the job began to be ended, or 0 */
} hpcr_roster;

/* False with errno set on failure. */
bool hpcr_roster_create(hpcr_roster *roster, int ranks);

/* Takes in the rank that waits at the door, unless the job is being ended. */
void hpcr_roster_admit(hpcr_roster *roster, int door);

/* Sends the profiles as they are before any signal: ranks can run on for seconds. Only the first
 * call counts. */
void hpcr_roster_note_stop(hpcr_roster *roster);

/* Sends the entries whose phase has changed and the profiles of ranks that have ended, or all. */
void hpcr_roster_report(hpcr_roster *roster, bool all);

/* Reaches each process of each rank once. */
void hpcr_roster_signal(const hpcr_roster *roster, int number);

bool hpcr_roster_has_live_rank(const hpcr_roster *roster);

/* Waits a moment for killed programs to be gone. With `daemons`, the launcher's get that moment to
 * clean up after themselves, and are then killed. */
void hpcr_roster_await_exits(const hpcr_roster *roster, bool daemons);

#endif
