#include "match/handles.h"

#include "match/hooks.h"
#include "match/posted.h"
#include "match/uses.h"

/* MPICH has room for 262,000 requests, so a held receive must not take a second one. Its null
 * request is followed by 2^26 numbers that it never uses, and refuses. Elsewhere a handle is an
 * inactive persistent receive. */
#define HAS_SPARE_NUMBERS ((uintptr_t)MPI_REQUEST_NULL == 0x2c000000 && sizeof(MPI_Request) == 4)

static MPI_Datatype checked_type = MPI_DATATYPE_NULL;

void hpcr_forget_checked_type(void) { checked_type = MPI_DATATYPE_NULL; }

int hpcr_check_receive(const hpcr_transfer *receive, bool is_plain) {
  const bool has_data = receive->buffer && receive->count > 0;
  if (is_plain && has_data && receive->type == checked_type && checked_type != MPI_DATATYPE_NULL)
    return MPI_SUCCESS;
  MPI_Request unstarted;
  const int error = HPCR_REQUEST(Recv_init, receive, &unstarted);
  if (error != MPI_SUCCESS) return error;
  if (has_data) checked_type = receive->type;
  return hpcr_bare.Request_free(&unstarted);
}

hpcr_match_entry *hpcr_receive_new(const hpcr_transfer *receive) {
  hpcr_match_entry *entry = hpcr_entry_take();
  if (!entry) return NULL;
  entry->receive = *receive;
  if (hpcr_use_type(receive->type)) return entry;
  hpcr_entry_return(entry);
  return NULL;
}

void hpcr_receive_drop(hpcr_match_entry *entry) {
  MPI_Datatype type = entry->receive.type;
  hpcr_entry_return(entry);
  hpcr_release_type(type);
}

int hpcr_give_handle(hpcr_match_entry *entry, MPI_Request *handle) {
  if (HAS_SPARE_NUMBERS) entry->handle = (MPI_Request)((uintptr_t)MPI_REQUEST_NULL + entry->number);
  const int error = HAS_SPARE_NUMBERS ? hpcr_check_receive(&entry->receive, true)
                                      : HPCR_REQUEST(Recv_init, &entry->receive, &entry->handle);
  if (error != MPI_SUCCESS) return error;
  hpcr_entry_file(entry);
  hpcr_note_place(entry, handle);
  *handle = entry->handle;
  return MPI_SUCCESS;
}

MPI_Request hpcr_finish(hpcr_match_entry *entry) {
  if (entry->state == HPCR_HOSTED) hpcr_dequeue(entry);
  entry->state = HPCR_IDLE;
  if (--hpcr_matcher.unfinished == 0) hpcr_hooks_update();
  if (entry->is_persistent) return entry->handle;
  hpcr_entry_unfile(entry);
  if (!HAS_SPARE_NUMBERS) hpcr_bare.Request_free(&entry->handle);
  hpcr_receive_drop(entry);
  return MPI_REQUEST_NULL;
}
