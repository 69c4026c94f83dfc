/* Signs that the host's queues are deep, which it does not tell. Every receive of every program
 * passes through what is inline here. */
#ifndef HPCR_MATCH_EVIDENCE_H
#define HPCR_MATCH_EVIDENCE_H

#include "match/state.h"

enum { HPCR_STAMP_BITS = 10, HPCR_RECENT_RECEIVES = 96, HPCR_CONVINCING_SCORE = 128 };

typedef struct {
  int64_t until_sample; /* receives and probes */
  int64_t calm;         /* nonblocking receives that are not to be looked at */
  int score;
  uint16_t now;
  uint16_t stamps[1 << HPCR_STAMP_BITS]; /* when a handle with this hash was last posted */
} hpcr_evidence_state;

extern hpcr_evidence_state hpcr_evidence;

void hpcr_evidence_start(void);

/* Whether this receive or probe may go straight to the host. */
HPCR_INLINE bool hpcr_may_pass(void) {
  return HPCR_LIKELY(!hpcr_matcher.is_active) && HPCR_LIKELY(--hpcr_evidence.until_sample > 0);
}

/* Hosts use a freed request again at once, so a long run of handles that were not seen lately means
 * that receives are piling up. This way no Wait or Test needs to be watched. */
HPCR_INLINE bool hpcr_are_receives_piling_up(MPI_Request posted) {
  hpcr_evidence_state *evidence = &hpcr_evidence;
  if (HPCR_UNLIKELY(evidence->calm)) {
    evidence->calm--;
    return false;
  }
  uint16_t *stamp = &evidence->stamps[hpcr_scatter((uintptr_t)posted, HPCR_STAMP_BITS)];
  const uint16_t age = (uint16_t)(++evidence->now - *stamp);
  *stamp = evidence->now;
  if (HPCR_LIKELY(age <= HPCR_RECENT_RECEIVES)) {
    evidence->score = evidence->score > 2 ? evidence->score - 2 : 0;
    return false;
  }
  return ++evidence->score >= HPCR_CONVINCING_SCORE;
}

/* Now and then, times the host's search for this envelope among its unexpected messages. */
bool hpcr_are_messages_piling_up(int source, int tag, MPI_Comm comm);

/* After holding or keeping has ended with this credit. */
void hpcr_calm_receives(int64_t credit);
void hpcr_calm_messages(int64_t credit);

#endif
