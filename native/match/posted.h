/* A lane's receives, and their ways between the matcher and the host. */
#ifndef HPCR_MATCH_POSTED_H
#define HPCR_MATCH_POSTED_H

#include "match/lanes.h"

/* On evidence: the next receives on this communicator are held. */
void hpcr_engage(MPI_Comm comm);

/* Before a new receive: settles the lane's stance, and makes room unless that is HPCR_PASSING. */
void hpcr_prepare_lane(hpcr_lane *lane);

/* Into a lane that is prepared, and not passing. */
void hpcr_enqueue(hpcr_lane *lane, hpcr_match_entry *entry);

/* For one that is held or hosted, which is then passed. */
void hpcr_dequeue(hpcr_match_entry *entry);

/* Gives the message to the oldest held receive that fits, and returns that; or NULL. */
hpcr_match_entry *hpcr_deliver(hpcr_lane *lane, hpcr_envelope envelope, MPI_Message *message);

/* Before a call that may block in the host: all held receives become hosted. */
void hpcr_hand_over(void);

/* Before a Wait or a Test: takes receives back where that promises to pay. */
void hpcr_reconsider_hand_over(void);

/* All of the lane's receives are passed. */
void hpcr_give_up(hpcr_lane *lane);
void hpcr_give_up_for_memory(hpcr_lane *lane);

/* Gives up everywhere, for good. Kept messages are still served. */
void hpcr_close_matcher(void);

#endif
