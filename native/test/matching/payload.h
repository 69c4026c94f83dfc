/* Buffers whose every word tells which message it came in. */
#ifndef HPCR_TEST_MATCHING_PAYLOAD_H
#define HPCR_TEST_MATCHING_PAYLOAD_H

#include "test/matching/plan.h"

typedef struct {
  int *words;
  int count;
  int stride;
  MPI_Datatype type; /* until drop_type */
} payload;

/* One in a few has a derived type with gaps. */
payload blank_payload(int count);
payload payload_of(message sent);
void blank_out(payload *buffer);

/* MPI lets a type be freed while an operation still uses it. */
void drop_type(payload *buffer);
void free_payload(payload *buffer);

/* Whether it starts with so many words of that message. */
bool holds(const payload *buffer, int id, int words);

/* Whether the gaps, and all after so many words, are still blank. */
bool is_blank_after(const payload *buffer, int words);

#endif
