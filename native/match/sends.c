/* Sends are the host's. Those that block must poll, and a ready send becomes a standard one on
 * every rank, since its receive may be held. */
#include "match/hooks.h"
#include "match/ledger.h"
#include "match/waiting.h"

#define DEFINE_SEND(function, blocking, nonblocking, COUNT)                                \
  static int function(const void *buffer, COUNT count, MPI_Datatype type, int to, int tag, \
                      MPI_Comm comm) {                                                     \
    if (!hpcr_matcher.held) {                                                              \
      hpcr_list_what_waits();                                                              \
      return hpcr_bare.blocking(buffer, count, type, to, tag, comm);                       \
    }                                                                                      \
    MPI_Request request = MPI_REQUEST_NULL;                                                \
    const int error = hpcr_bare.nonblocking(buffer, count, type, to, tag, comm, &request); \
    return error == MPI_SUCCESS ? hpcr_wait(&request, MPI_STATUS_IGNORE) : error;          \
  }
#define DEFINE_SENDS(suffix, COUNT)                                 \
  DEFINE_SEND(standard##suffix, Send##suffix, Isend##suffix, COUNT) \
  DEFINE_SEND(synchronous##suffix, Ssend##suffix, Issend##suffix, COUNT)
DEFINE_SENDS(, int)
HPCR_IF_LARGE(DEFINE_SENDS(_c, MPI_Count))

#define HOOK_SENDS(suffix)                                           \
  HPCR_HOOK_ALWAYS(Rsend##suffix, hpcr_bare.Send##suffix);           \
  HPCR_HOOK_ALWAYS(Irsend##suffix, hpcr_bare.Isend##suffix);         \
  HPCR_HOOK_ALWAYS(Rsend_init##suffix, hpcr_bare.Send_init##suffix); \
  HPCR_HOOK_ACTIVE(Rsend##suffix, standard##suffix);                 \
  HPCR_HOOK_ACTIVE(Send##suffix, standard##suffix);                  \
  HPCR_HOOK_ACTIVE(Ssend##suffix, synchronous##suffix);

void hpcr_hook_sends(hpcr_tables *tables) {
  HOOK_SENDS()
  HPCR_IF_LARGE(HOOK_SENDS(_c))
}
