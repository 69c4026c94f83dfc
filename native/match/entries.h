/* The receives and messages that the matcher knows of. An entry never moves, and its memory is used
 * again but not given back. */
#ifndef HPCR_MATCH_ENTRIES_H
#define HPCR_MATCH_ENTRIES_H

#include "match/state.h"

typedef enum {
  HPCR_IDLE,   /* a persistent receive that is inactive, or that the host has started by itself */
  HPCR_HELD,   /* in its lane's queue, and unknown to the host */
  HPCR_HOSTED, /* in both that and the host's, from which it can be taken back */
  HPCR_PASSED, /* the host's for good */
} hpcr_receive_state;

enum { HPCR_NUMBER_BITS = 26, HPCR_LANE_BITS = 4, HPCR_CHUNK_BITS = 7, HPCR_NO_ENTRY = 0 };

typedef struct {
  union {
    struct {
      hpcr_transfer receive;
      MPI_Request handle; /* the program's */
      MPI_Request real;   /* the host's, once it is hosted or passed */
    };
    struct {
      MPI_Message message;
      MPI_Status status;
    };
  };
  uint32_t next;  /* with the same hash of its handle, or among the free ones */
  uint32_t place; /* the low bits of the address where its handle was last seen */
  uint64_t number : HPCR_NUMBER_BITS;
  uint64_t next_lent : HPCR_NUMBER_BITS;
  uint64_t lane : HPCR_LANE_BITS;
  uint64_t state : 2;
  uint64_t is_persistent : 1;
  uint64_t is_lent : 1;
} hpcr_match_entry;

extern hpcr_match_entry **hpcr_entry_chunks;

static inline hpcr_match_entry *hpcr_entry_at(uint32_t number) {
  return &hpcr_entry_chunks[number >> HPCR_CHUNK_BITS][number % (1U << HPCR_CHUNK_BITS)];
}

static inline hpcr_envelope hpcr_wanted_by(const hpcr_match_entry *entry) {
  return hpcr_envelope_of(entry->receive.peer, entry->receive.tag);
}

/* An idle one, or NULL if memory ran out. */
hpcr_match_entry *hpcr_entry_take(void);
void hpcr_entry_return(hpcr_match_entry *entry);

/* Between these two, its handle finds it. */
void hpcr_entry_file(hpcr_match_entry *entry);
void hpcr_entry_unfile(const hpcr_match_entry *entry);
hpcr_match_entry *hpcr_entry_of(MPI_Request handle);

#endif
