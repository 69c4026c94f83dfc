/* The requests that the program has for the matcher's receives. */
#ifndef HPCR_MATCH_HANDLES_H
#define HPCR_MATCH_HANDLES_H

#include "match/entries.h"

/* Has the host check a receive's arguments, and report an error as it would. `is_plain` says that
 * its envelope and communicator are known to be good. */
int hpcr_check_receive(const hpcr_transfer *receive, bool is_plain);

/* A type's handle may come back as another's. */
void hpcr_forget_checked_type(void);

/* An entry that keeps its type alive, or NULL if memory ran out. */
hpcr_match_entry *hpcr_receive_new(const hpcr_transfer *receive);
void hpcr_receive_drop(hpcr_match_entry *entry);

/* Checks a new, plain receive and gives it a handle. */
int hpcr_give_handle(hpcr_match_entry *entry, MPI_Request *handle);

static inline void hpcr_note_place(hpcr_match_entry *entry, const MPI_Request *handle) {
  entry->place = (uint32_t)(uintptr_t)handle;
}

/* The index at which its handle was last seen, if that was in this array. */
static inline size_t hpcr_place_among(const hpcr_match_entry *entry, const MPI_Request *handles) {
  return (uint32_t)(entry->place - (uint32_t)(uintptr_t)handles) / sizeof(MPI_Request);
}

/* NULL unless the handle is of a receive that is held, hosted or passed. */
static inline hpcr_match_entry *hpcr_unfinished(MPI_Request handle) {
  if (!hpcr_matcher.unfinished || handle == MPI_REQUEST_NULL) return NULL;
  hpcr_match_entry *entry = hpcr_entry_of(handle);
  return entry && entry->state != HPCR_IDLE ? entry : NULL;
}

/* Its real request is gone. Returns what the program's handle becomes. */
MPI_Request hpcr_finish(hpcr_match_entry *entry);

#endif
