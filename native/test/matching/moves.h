/* What a rank can do in a round, each in one of MPI's many ways at random. */
#ifndef HPCR_TEST_MATCHING_MOVES_H
#define HPCR_TEST_MATCHING_MOVES_H

#include "test/matching/operations.h"

/* sends.c */
void start_send(message sent, int receiver);
/* Collective. */
void close_step(int step);

/* receives.c */
envelope blur(envelope exact);
operation *post_receive(envelope wanted);
void cancel_receive(operation *posted);
/* A cancel, a probe, a restart or the like, which never blocks. */
void do_something_odd(void);
/* A message must be sure to come. */
void receive_now(envelope wanted);

/* completions.c; `may_block` once this rank has started the step's sends. */
void complete_some(bool may_block);
void complete_all(bool (*is_wanted)(const operation *));

/* interludes.c; collective. */
void interlude(void);

#endif
