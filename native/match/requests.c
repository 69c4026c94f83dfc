/* Persistent receives, and cancelling or freeing a request. Every persistent receive has an entry,
 * as the host does not tell its envelope, and a kept message may be for it. */
#include "match/handles.h"
#include "match/hooks.h"
#include "match/hosting.h"
#include "match/lifetimes.h"
#include "match/loans.h"
#include "match/receives.h"
#include "match/uses.h"

static size_t persistent_count;

static bool remember(const hpcr_transfer *receive, MPI_Request handle) {
  hpcr_match_entry *entry = hpcr_receive_new(receive);
  if (!entry) return false;
  if (!hpcr_use_comm(receive->comm)) {
    hpcr_receive_drop(entry);
    return false;
  }
  entry->handle = handle;
  entry->is_persistent = true;
  hpcr_entry_file(entry);
  persistent_count++;
  return true;
}

static int make_persistent(const hpcr_transfer *receive, MPI_Request *request) {
  if (!request) return HPCR_TRANSFER(Recv_init, receive, request);
  const int error = HPCR_REQUEST(Recv_init, receive, request);
  if (error != MPI_SUCCESS || receive->peer == MPI_PROC_NULL || remember(receive, *request))
    return error;
  hpcr_matcher.ledger->memory_back_offs++;
  hpcr_close_matcher();
  const hpcr_lane *lane = hpcr_lane_of(receive->comm);
  if (!lane || !lane->unexpected.size) return MPI_SUCCESS;
  /* It would overtake the kept messages. */
  hpcr_bare.Request_free(request);
  hpcr_bare.Comm_call_errhandler(receive->comm, MPI_ERR_NO_MEM);
  return MPI_ERR_NO_MEM;
}

#define DEFINE_RECV_INIT(suffix, COUNT)                                                           \
  static int recv_init##suffix(void *buffer, COUNT count, MPI_Datatype type, int source, int tag, \
                               MPI_Comm comm, MPI_Request *request) {                             \
    return make_persistent(&(hpcr_transfer){buffer, count, type, source, tag, comm}, request);    \
  }
DEFINE_RECV_INIT(, int)
HPCR_IF_LARGE(DEFINE_RECV_INIT(_c, MPI_Count))

/* False if the host is to start it. */
static bool start_here(hpcr_match_entry *entry) {
  const hpcr_transfer *receive = &entry->receive;
  const hpcr_sought sought = hpcr_seek(receive->peer, receive->tag, receive->comm);
  if (!sought.lane) return false;
  if (!sought.kept.is_found) hpcr_prepare_lane(sought.lane);
  if (!sought.kept.is_found && sought.lane->stance == HPCR_PASSING) return false;
  hpcr_matcher.unfinished++;
  if (sought.kept.is_found) {
    MPI_Message message = hpcr_claim_kept(sought);
    hpcr_receive_matched(entry, &message);
    entry->state = HPCR_PASSED;
  } else {
    hpcr_enqueue(sought.lane, entry);
  }
  return true;
}

static hpcr_match_entry *entry_behind(const MPI_Request *request) {
  return request && (persistent_count || hpcr_matcher.unfinished) ? hpcr_entry_of(*request) : NULL;
}

static int start_entry(hpcr_match_entry *entry, MPI_Request *request) {
  /* It is active already, and the host reacts to that as it does to a null request. */
  if (entry->state != HPCR_IDLE) return hpcr_bare.Start(&(MPI_Request){MPI_REQUEST_NULL});
  hpcr_note_place(entry, request);
  if (!hpcr_may_pass() && start_here(entry)) return MPI_SUCCESS;
  return hpcr_watch_posted(hpcr_bare.Start(request), request, entry->receive.comm);
}

static int start(MPI_Request *request) {
  hpcr_match_entry *entry = entry_behind(request);
  return entry ? start_entry(entry, request) : hpcr_bare.Start(request);
}

static int start_all(int count, MPI_Request requests[]) {
  if (!requests || count <= 0 || !(persistent_count || hpcr_matcher.unfinished))
    return hpcr_bare.Startall(count, requests);
  int error = MPI_SUCCESS;
  for (int i = 0; i < count && error == MPI_SUCCESS; i++) error = start(&requests[i]);
  return error;
}

static int cancel(MPI_Request *request) {
  hpcr_match_entry *entry = request ? hpcr_unfinished(*request) : NULL;
  if (!entry) return hpcr_bare.Cancel(request);
  /* The host would have matched a message that has come. */
  if (entry->state == HPCR_HELD) hpcr_poll();
  hpcr_lane *lane = &hpcr_lanes[entry->lane];
  if (entry->state != HPCR_PASSED && !hpcr_account_cancel(&lane->account)) hpcr_give_up(lane);
  if (entry->state == HPCR_HELD) entry->real = hpcr_hopeless_receive();
  if (entry->state != HPCR_PASSED) hpcr_dequeue(entry);
  return hpcr_bare.Cancel(&entry->real);
}

static void forget_persistent(hpcr_match_entry *entry) {
  MPI_Comm comm = entry->receive.comm;
  persistent_count--;
  hpcr_entry_unfile(entry);
  if (hpcr_release_comm(comm)) hpcr_forget_comm(comm);
  hpcr_receive_drop(entry);
}

static int request_free(MPI_Request *request) {
  hpcr_match_entry *entry = entry_behind(request);
  if (!entry) return hpcr_bare.Request_free(request);
  if (entry->state != HPCR_IDLE) {
    /* Nothing could tell later whether the host has matched it. */
    if (entry->state != HPCR_PASSED) hpcr_give_up(&hpcr_lanes[entry->lane]);
    hpcr_bare.Request_free(&entry->real);
    *request = hpcr_finish(entry);
    if (*request == MPI_REQUEST_NULL) return MPI_SUCCESS;
  }
  forget_persistent(entry);
  return hpcr_bare.Request_free(request);
}

void hpcr_hook_requests(hpcr_tables *tables) {
  HPCR_HOOK_WATCHING(Recv_init, recv_init);
  HPCR_IF_LARGE(HPCR_HOOK_WATCHING(Recv_init_c, recv_init_c);)
  HPCR_HOOK_WATCHING(Start, start);
  HPCR_HOOK_WATCHING(Startall, start_all);
  HPCR_HOOK_WATCHING(Request_free, request_free);
  HPCR_HOOK_ACTIVE(Cancel, cancel);
}
