/* Receives for the tags from 0 on, each of a message that holds its tag. */
#ifndef HPCR_TEST_MATCHING_BACKLOG_H
#define HPCR_TEST_MATCHING_BACKLOG_H

#include "match/counters.h"
#include "test/harness.h"

#pragma weak hpcr_own_matching

/* Enough for `auto` to hold the last ones. */
enum { DEEP = 300, OTHER_TAG = 30000 };

typedef struct {
  int count;
  int *values;
  MPI_Request *requests;
} backlog;

backlog post_backlog(MPI_Comm comm, int source, int count);

/* The tags below `count`, the highest first. */
void send_backlog(MPI_Comm comm, int receiver, int count);
void finish_backlog(backlog *posted);

MPI_Comm duplicate_world(void);

/* As HPCR_MATCH_MODE says. */
bool is_mode(const char *name);

/* In `always`, that the layer has so many receives or messages, lest a scenario miss its point. */
void check_held(int receives);
void check_kept(int messages);

#endif
