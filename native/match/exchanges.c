/* MPI_Sendrecv and its kin. Nothing is sent or received until both halves are known to be valid. */
#include "match/copies.h"
#include "match/handles.h"
#include "match/hooks.h"
#include "match/ledger.h"
#include "match/receives.h"
#include "match/waiting.h"

static hpcr_sought seek(const hpcr_transfer *receive) {
  return hpcr_seek(receive->peer, receive->tag, receive->comm);
}

/* Whether the host can do the whole of a blocking one. */
static bool is_hosts(const hpcr_transfer *receive, const MPI_Status *status, hpcr_sought *sought) {
  if (!hpcr_is_status(status)) return true;
  *sought = seek(receive);
  if (sought->kept.is_found) return false;
  if (sought->lane && sought->lane->stance == HPCR_HOSTING) hpcr_prepare_lane(sought->lane);
  if (hpcr_matcher.held || (sought->lane && hpcr_matcher.is_always)) return false;
  hpcr_list_what_waits();
  return true;
}

static int first_error(int first, int second) { return first == MPI_SUCCESS ? second : first; }

static int exchange_apart(const hpcr_transfer *send, const hpcr_transfer *receive,
                          hpcr_sought sought, MPI_Status *status) {
  MPI_Request sending;
  int error = hpcr_check_receive(receive, sought.lane);
  if (error == MPI_SUCCESS) error = HPCR_REQUEST(Isend, send, &sending);
  if (error != MPI_SUCCESS) return error;
  error = hpcr_receive(receive, sought, status);
  return first_error(error, hpcr_wait(&sending, MPI_STATUS_IGNORE));
}

static int replace_apart(const hpcr_transfer *send, const hpcr_transfer *receive,
                         hpcr_sought sought, MPI_Status *status) {
  hpcr_copy *copy = NULL;
  int error = hpcr_check_receive(receive, sought.lane);
  if (error == MPI_SUCCESS) error = hpcr_send_copy(send, &copy);
  if (error != MPI_SUCCESS) return error;
  error = hpcr_receive(receive, sought, status);
  return first_error(error, hpcr_finish_copy(copy));
}

#define BOTH_PARAMETERS(COUNT)                                                            \
  const void *out, COUNT out_count, MPI_Datatype out_type, int to, int out_tag, void *in, \
      COUNT count, MPI_Datatype type, int source, int tag, MPI_Comm comm
#define BOTH_ARGUMENTS out, out_count, out_type, to, out_tag, in, count, type, source, tag, comm
#define BOTH_SEND (&(hpcr_transfer){(void *)out, out_count, out_type, to, out_tag, comm})
#define ONE_PARAMETERS(COUNT) \
  void *in, COUNT count, MPI_Datatype type, int to, int out_tag, int source, int tag, MPI_Comm comm
#define ONE_ARGUMENTS in, count, type, to, out_tag, source, tag, comm
#define ONE_SEND (&(hpcr_transfer){in, count, type, to, out_tag, comm})
#define RECEIVE (&(hpcr_transfer){in, count, type, source, tag, comm})

/* `BUFFERS` is BOTH or ONE. */
#define DEFINE_BLOCKING(name, BUFFERS, COUNT, apart)                        \
  static int hook_##name(BUFFERS##_PARAMETERS(COUNT), MPI_Status *status) { \
    hpcr_sought sought;                                                     \
    if (hpcr_may_pass() || is_hosts(RECEIVE, status, &sought))              \
      return hpcr_bare.name(BUFFERS##_ARGUMENTS, status);                   \
    return apart(BUFFERS##_SEND, RECEIVE, sought, status);                  \
  }
DEFINE_BLOCKING(Sendrecv, BOTH, int, exchange_apart)
DEFINE_BLOCKING(Sendrecv_replace, ONE, int, replace_apart)
HPCR_IF_LARGE(DEFINE_BLOCKING(Sendrecv_c, BOTH, MPI_Count, exchange_apart))
HPCR_IF_LARGE(DEFINE_BLOCKING(Sendrecv_replace_c, ONE, MPI_Count, replace_apart))

#ifdef HPCR_HAS_Isendrecv
/* One request must stand for both halves, so the send is made to need none. */
static int begin_with_kept(const hpcr_transfer *send, const hpcr_transfer *receive,
                           hpcr_sought sought, MPI_Request *request) {
  hpcr_copy *copy = NULL;
  int error = hpcr_check_receive(receive, true);
  if (error == MPI_SUCCESS) error = hpcr_send_copy(send, &copy);
  if (error != MPI_SUCCESS) return error;
  error = hpcr_receive_kept(receive, sought, request);
  hpcr_detach_copy(copy);
  return error;
}

#define DEFINE_NONBLOCKING(name, BUFFERS, COUNT)                                                \
  static int hook_##name(BUFFERS##_PARAMETERS(COUNT), MPI_Request *request) {                   \
    const hpcr_sought sought = request ? seek(RECEIVE) : (hpcr_sought){0};                      \
    if (sought.kept.is_found) return begin_with_kept(BUFFERS##_SEND, RECEIVE, sought, request); \
    if (sought.lane) hpcr_give_up(sought.lane);                                                 \
    return hpcr_bare.name(BUFFERS##_ARGUMENTS, request);                                        \
  }
DEFINE_NONBLOCKING(Isendrecv, BOTH, int)
DEFINE_NONBLOCKING(Isendrecv_replace, ONE, int)
HPCR_IF_LARGE(DEFINE_NONBLOCKING(Isendrecv_c, BOTH, MPI_Count))
HPCR_IF_LARGE(DEFINE_NONBLOCKING(Isendrecv_replace_c, ONE, MPI_Count))
#endif

#define HOOK_FORMS(HOOK, name) \
  HOOK(name, hook_##name);     \
  HPCR_IF_LARGE(HOOK(name##_c, hook_##name##_c);)

void hpcr_hook_exchanges(hpcr_tables *tables) {
  HOOK_FORMS(HPCR_HOOK_WATCHING, Sendrecv)
  HOOK_FORMS(HPCR_HOOK_WATCHING, Sendrecv_replace)
#ifdef HPCR_HAS_Isendrecv
  HOOK_FORMS(HPCR_HOOK_ACTIVE, Isendrecv)
  HOOK_FORMS(HPCR_HOOK_ACTIVE, Isendrecv_replace)
#endif
}
