/* The four probes. One that matches has a `message`. */
#include "match/evidence.h"
#include "match/hooks.h"
#include "match/ledger.h"
#include "match/messages.h"

typedef struct {
  int source;
  int tag;
  MPI_Comm comm;
  MPI_Message *message;
  MPI_Status *status;
} probe;

static int ask_host(const probe *call, int *flag) {
  return call->message ? hpcr_bare.Improbe(call->source, call->tag, call->comm, flag, call->message,
                                           call->status)
                       : hpcr_bare.Iprobe(call->source, call->tag, call->comm, flag, call->status);
}

static int wait_in_host(const probe *call) {
  hpcr_list_what_waits();
  return call->message
             ? hpcr_bare.Mprobe(call->source, call->tag, call->comm, call->message, call->status)
             : hpcr_bare.Probe(call->source, call->tag, call->comm, call->status);
}

static int report_kept(const probe *call, hpcr_sought sought) {
  hpcr_describe_kept(sought, call->status);
  if (call->message) *call->message = hpcr_claim_kept(sought);
  return MPI_SUCCESS;
}

static int look(const probe *call, int *flag) {
  hpcr_poll();
  const hpcr_sought sought = hpcr_seek(call->source, call->tag, call->comm);
  /* What the host has on a lane that is holding may belong to a held receive. */
  if (!sought.kept.is_found && !(sought.lane && hpcr_is_holding(sought.lane)))
    return ask_host(call, flag);
  *flag = sought.kept.is_found;
  return *flag ? report_kept(call, sought) : MPI_SUCCESS;
}

static int await(const probe *call) {
  while (hpcr_matcher.held) {
    int flag = true;
    const int error = look(call, &flag);
    if (error != MPI_SUCCESS || flag) return error;
  }
  const hpcr_sought sought = hpcr_seek(call->source, call->tag, call->comm);
  return sought.kept.is_found ? report_kept(call, sought) : wait_in_host(call);
}

static int iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
  if (hpcr_may_pass() || !flag || !hpcr_is_status(status))
    return hpcr_bare.Iprobe(source, tag, comm, flag, status);
  return look(&(probe){source, tag, comm, NULL, status}, flag);
}

static int improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                   MPI_Status *status) {
  if (hpcr_may_pass() || !flag || !message || !hpcr_is_status(status))
    return hpcr_bare.Improbe(source, tag, comm, flag, message, status);
  *message = MPI_MESSAGE_NULL;
  return look(&(probe){source, tag, comm, message, status}, flag);
}

static int blocking_probe(int source, int tag, MPI_Comm comm, MPI_Status *status) {
  if (hpcr_may_pass() || !hpcr_is_status(status)) return hpcr_bare.Probe(source, tag, comm, status);
  return await(&(probe){source, tag, comm, NULL, status});
}

static int mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
  if (hpcr_may_pass() || !message || !hpcr_is_status(status))
    return hpcr_bare.Mprobe(source, tag, comm, message, status);
  return await(&(probe){source, tag, comm, message, status});
}

void hpcr_hook_probes(hpcr_tables *tables) {
  HPCR_HOOK_WATCHING(Iprobe, iprobe);
  HPCR_HOOK_WATCHING(Improbe, improbe);
  HPCR_HOOK_WATCHING(Probe, blocking_probe);
  HPCR_HOOK_WATCHING(Mprobe, mprobe);
}
