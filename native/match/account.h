/* Whether matching pays on a communicator. The unit is a step of the host's along a list, which
 * takes about 4 ns. Nothing here calls MPI or reads a clock. */
#ifndef HPCR_MATCH_ACCOUNT_H
#define HPCR_MATCH_ACCOUNT_H

#include "match/queue.h"

enum { HPCR_SOURCE_CLASSES = 256, HPCR_DEEP = 128 };

/* For one spell, from an engagement until the lane's posted queue is empty or given up. */
typedef struct {
  bool has_list_per_source; /* the host does */
  uint32_t cost;            /* of a receive or a message that goes through the matcher */
  int64_t credit;
  uint32_t recent_searches;
  int64_t recently_saved;
  bool may_take_back_on_trust;
  bool is_cancelling_slow;
  uint32_t receives_since_hand_over;
  uint32_t cancels_in_a_row;
  uint32_t last_lent; /* requests in the latest Wait or Test since a search */
  uint32_t wildcards;
  uint32_t by_source[HPCR_SOURCE_CLASSES];
} hpcr_account;

uint32_t hpcr_cost_among(int ranks, bool has_list_per_source);

void hpcr_account_open(hpcr_account *account, int ranks, bool has_list_per_source);

/* A receive enters the queue, or leaves it. */
void hpcr_account_enter(hpcr_account *account, hpcr_envelope wanted);
void hpcr_account_leave(hpcr_account *account, hpcr_envelope wanted);

/* False if it is time to back off: each one may walk over all receives with its envelope. */
bool hpcr_account_cancel(hpcr_account *account);

/* So many went to the host, or came back from it. */
void hpcr_account_move(hpcr_account *account, uint32_t receives);

/* A message from `source` passed so many of `depth` receives. False if it is time to back off. */
bool hpcr_account_search(hpcr_account *account, int source, uint32_t passed, uint32_t depth);

/* What to do with `depth` receives that had to be handed over, at a new receive or at a wait. */
typedef enum { HPCR_LEAVE_THEM, HPCR_TAKE_THEM_BACK, HPCR_GIVE_THEM_UP } hpcr_advice;
hpcr_advice hpcr_advise_at_receive(hpcr_account *account, uint32_t depth);
hpcr_advice hpcr_advise_at_wait(const hpcr_account *account, uint32_t depth);

/* Whether taking back is worth it even where each cancellation walks the host's list. */
bool hpcr_has_waited_long(const hpcr_account *account, uint32_t depth);

/* The receives for which to stay away after a loss, so that it comes to two steps for each. */
static inline int64_t hpcr_calm_after(int64_t credit) { return credit < 0 ? -credit / 2 : 0; }

enum { HPCR_ENGAGEMENT_COST = 4096 };

#endif
