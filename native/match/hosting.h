/* Puts the matcher's receives into the host, and gets them out again. */
#ifndef HPCR_MATCH_HOSTING_H
#define HPCR_MATCH_HOSTING_H

#include "match/lanes.h"

/* Both set the entry's real request. */
void hpcr_host_receive(hpcr_match_entry *entry);
void hpcr_receive_matched(hpcr_match_entry *entry, MPI_Message *message);

/* From HPCR_HOLDING to HPCR_HOSTING. */
void hpcr_host_lane(hpcr_lane *lane);

/* The way back, unless the host proves slow at it. Those that it has matched are passed. */
void hpcr_take_back(hpcr_lane *lane);

#endif
