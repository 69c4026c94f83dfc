/* What a rank asked for and what it got, judged by the standard's rules of order.
 *
 * MPI leaves open only which sender a wildcard hears first. So, going through the receives and
 * probes in the order of their posting, each must have met the oldest message of the sender that it
 * names which fits it and which no earlier receive took. */
#ifndef HPCR_TEST_MATCHING_ORACLE_H
#define HPCR_TEST_MATCHING_ORACLE_H

#include "test/matching/plan.h"

typedef enum { OPEN, RECEIVED, TRUNCATED, PROBED, CANCELLED, ABANDONED } outcome;

typedef struct {
  envelope wanted;
  int capacity;
  outcome outcome;
  envelope met;
  int words;
  int id;           /* from the payload; the oracle fills it in if ABANDONED */
  int ended_at;     /* both by tick() */
  int cancelled_at; /* or 0 */
} query;

void open_history(void);
void close_history(void);
int tick(void);

/* From now on the step's batches, and then its closing message, come without this rank's help. */
void count_on_next_messages(void);

/* In the order of posting. */
query *ask(envelope wanted, int capacity);
void answer(query *asked, outcome how, int source, int tag);

/* Whether a message is bound to come for it, whichever senders the wildcards before it hear. */
bool is_sure(const query *asked);
bool would_be_sure(envelope wanted);

/* A message that no answer accounts for yet, if there is one. */
bool pick_unclaimed(envelope *found);

/* When no query is open and no message unclaimed. */
void judge_history(void);

#endif
