/* Takes messages from the host, and gives each to a held receive or keeps it. A kept message is an
 * MPI_Message: its data stays where it is, and it cannot be given back. */
#ifndef HPCR_MATCH_MESSAGES_H
#define HPCR_MATCH_MESSAGES_H

#include "match/lanes.h"

/* Takes at most one from each lane that holds receives. Returns a receive that got one, or NULL. */
hpcr_match_entry *hpcr_poll_once(void);

/* Takes those that have come, from each such lane. */
void hpcr_poll(void);

typedef struct {
  hpcr_lane *lane; /* NULL if the call is the host's alone */
  hpcr_found kept; /* the oldest that fits */
} hpcr_sought;

/* How every receive and probe begins. */
hpcr_sought hpcr_seek(int source, int tag, MPI_Comm comm);

/* These two are for a message that was just found. */
void hpcr_describe_kept(hpcr_sought sought, MPI_Status *status);
MPI_Message hpcr_claim_kept(hpcr_sought sought);

/* When nothing can receive them any more. */
void hpcr_forget_kept(hpcr_lane *lane);

#endif
