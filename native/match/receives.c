/* MPI_Irecv and MPI_Recv. */
#include "match/receives.h"

#include "match/handlers.h"
#include "match/handles.h"
#include "match/hooks.h"
#include "match/ledger.h"
#include "match/waiting.h"

int hpcr_receive_kept(const hpcr_transfer *receive, hpcr_sought sought, MPI_Request *request) {
  const int error = hpcr_check_receive(receive, true);
  if (error != MPI_SUCCESS) return error;
  MPI_Message message = hpcr_claim_kept(sought);
  return HPCR_BARE(Imrecv, receive->buffer, receive->count, receive->type, &message, request);
}

/* NULL if the receive is to go to the host. */
static hpcr_match_entry *entry_for(const hpcr_transfer *receive, hpcr_lane *lane) {
  if (lane->stance == HPCR_PASSING) return NULL;
  hpcr_match_entry *entry = hpcr_receive_new(receive);
  if (!entry) hpcr_give_up_for_memory(lane);
  return entry;
}

static __attribute__((noinline)) int post_generally(const hpcr_transfer *receive,
                                                    MPI_Request *request) {
  if (!request) return HPCR_TRANSFER(Irecv, receive, request);
  const hpcr_sought sought = hpcr_seek(receive->peer, receive->tag, receive->comm);
  if (sought.kept.is_found) return hpcr_receive_kept(receive, sought, request);
  if (sought.lane) hpcr_prepare_lane(sought.lane);
  hpcr_match_entry *entry = sought.lane ? entry_for(receive, sought.lane) : NULL;
  if (!entry)
    return hpcr_watch_posted(HPCR_TRANSFER(Irecv, receive, request), request, receive->comm);
  const int error = hpcr_give_handle(entry, request);
  if (error != MPI_SUCCESS) {
    hpcr_receive_drop(entry);
    return error;
  }
  hpcr_matcher.unfinished++;
  hpcr_enqueue(sought.lane, entry);
  return MPI_SUCCESS;
}

static int complete(MPI_Request request, MPI_Comm comm, MPI_Status *status) {
  return HPCR_REPORTING_ON(comm, hpcr_wait(&request, status));
}

static int receive_in_host(const hpcr_transfer *receive, MPI_Status *status) {
  if (!hpcr_matcher.held || receive->peer == MPI_PROC_NULL) {
    hpcr_list_what_waits();
    return HPCR_TRANSFER(Recv, receive, status);
  }
  MPI_Request request;
  const int error = HPCR_REQUEST(Irecv, receive, &request);
  return error == MPI_SUCCESS ? complete(request, receive->comm, status) : error;
}

static int receive_held(hpcr_lane *lane, hpcr_match_entry *entry, MPI_Status *status) {
  const int error = hpcr_check_receive(&entry->receive, true);
  if (error == MPI_SUCCESS) {
    entry->handle = MPI_REQUEST_NULL;
    hpcr_enqueue(lane, entry);
    hpcr_wait_while_held(entry);
    if (entry->state == HPCR_HOSTED) hpcr_dequeue(entry);
  }
  MPI_Request request = entry->real;
  MPI_Comm comm = entry->receive.comm;
  hpcr_receive_drop(entry);
  return error == MPI_SUCCESS ? complete(request, comm, status) : error;
}

int hpcr_receive(const hpcr_transfer *receive, hpcr_sought sought, MPI_Status *status) {
  if (sought.kept.is_found) {
    MPI_Request request;
    const int error = hpcr_receive_kept(receive, sought, &request);
    return error == MPI_SUCCESS ? complete(request, receive->comm, status) : error;
  }
  hpcr_lane *lane = sought.lane;
  if (lane) hpcr_prepare_lane(lane);
  /* Behind hosted receives it needs no entry, as it is over before they can be taken back. */
  hpcr_match_entry *entry = lane && lane->stance == HPCR_HOLDING ? entry_for(receive, lane) : NULL;
  return entry ? receive_held(lane, entry, status) : receive_in_host(receive, status);
}

static __attribute__((noinline)) int receive_generally(const hpcr_transfer *receive,
                                                       MPI_Status *status) {
  if (!hpcr_is_status(status)) return HPCR_TRANSFER(Recv, receive, status);
  return hpcr_receive(receive, hpcr_seek(receive->peer, receive->tag, receive->comm), status);
}

#define ARGUMENTS buffer, count, type, source, tag, comm
#define DEFINE_RECEIVES(suffix, COUNT)                                                          \
  static int post##suffix(void *buffer, COUNT count, MPI_Datatype type, int source, int tag,    \
                          MPI_Comm comm, MPI_Request *request) {                                \
    if (!hpcr_may_pass()) return post_generally(&(hpcr_transfer){ARGUMENTS}, request);          \
    return hpcr_watch_posted(hpcr_bare.Irecv##suffix(ARGUMENTS, request), request, comm);       \
  }                                                                                             \
  static int receive##suffix(void *buffer, COUNT count, MPI_Datatype type, int source, int tag, \
                             MPI_Comm comm, MPI_Status *status) {                               \
    if (hpcr_may_pass()) return hpcr_bare.Recv##suffix(ARGUMENTS, status);                      \
    return receive_generally(&(hpcr_transfer){ARGUMENTS}, status);                              \
  }
DEFINE_RECEIVES(, int)
HPCR_IF_LARGE(DEFINE_RECEIVES(_c, MPI_Count))

void hpcr_hook_receives(hpcr_tables *tables) {
  HPCR_HOOK_WATCHING(Irecv, post);
  HPCR_HOOK_WATCHING(Recv, receive);
  HPCR_IF_LARGE(HPCR_HOOK_WATCHING(Irecv_c, post_c); HPCR_HOOK_WATCHING(Recv_c, receive_c);)
}
