/* A round's requests, from their start until the oracle has their result. */
#ifndef HPCR_TEST_MATCHING_OPERATIONS_H
#define HPCR_TEST_MATCHING_OPERATIONS_H

#include "test/matching/oracle.h"
#include "test/matching/payload.h"

typedef struct {
  MPI_Request request;
  payload buffer;
  query *query; /* NULL for a send */
  bool is_active;
  bool is_persistent;
  bool is_promised; /* to a blocking send, so it must not be cancelled yet */
} operation;

extern operation *operations;
extern int operation_count;

void open_operations(void);
/* After judge_history. */
void close_operations(void);

operation *new_operation(payload buffer, query *asked);

/* One of the first few such from a random place on, or NULL. */
operation *pick_operation(bool (*is_wanted)(const operation *));
bool is_active_receive(const operation *candidate);

/* Tells the oracle what a receive got. */
void record(query *asked, const payload *buffer, const MPI_Status *status, int error);

/* A Wait or Test has completed it, and left `handle` in place of its request. */
void finish(operation *done, MPI_Request handle, const MPI_Status *status, int error);

#endif
