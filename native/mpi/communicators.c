/* Notes what the program does with communicators, and lets the host do it. */
#include "coll/team.h"
#include "host/outsiders.h"
#include "host/private_comm.h"
#include "match/match.h"
#include "mpi/details.h"
#include "mpi/export.h"

static int free_by(int (*host_function)(MPI_Comm *), MPI_Comm *comm) {
  MPI_Comm handle = comm ? *comm : MPI_COMM_NULL;
  hpcr_teams_begin_free(handle);
  hpcr_peers_forget((uintptr_t)handle);
  const int status = host_function(comm);
  hpcr_peers_forget((uintptr_t)handle);
  hpcr_teams_end_free();
  return status;
}

static int comm_free(MPI_Comm *comm) { return free_by(hpcr_host.Comm_free, comm); }
static int comm_disconnect(MPI_Comm *comm) { return free_by(hpcr_host.Comm_disconnect, comm); }

static int with_new_request(hpcr_function function, int status, const MPI_Request *request) {
  if (status == MPI_SUCCESS && hpcr_this_thread.ledger)
    hpcr_note_request(&(hpcr_call_facts){.function = (uint16_t)function}, *request);
  return status;
}

static int comm_idup(MPI_Comm comm, MPI_Comm *copy, MPI_Request *request) {
  hpcr_note_nonblocking_dup();
  return with_new_request(HPCR_FUNCTION_Comm_idup, hpcr_host.Comm_idup(comm, copy, request),
                          request);
}

static int intercomm_merge(MPI_Comm bridge, int is_high, MPI_Comm *merged) {
  hpcr_may_have_outsiders = true;
  return hpcr_host.Intercomm_merge(bridge, is_high, merged);
}

// clang-format off
HPCR_DEFINE_NOTED_MPI(Comm_free, comm_free, (MPI_Comm *comm), (comm))
HPCR_DEFINE_NOTED_MPI(Comm_disconnect, comm_disconnect, (MPI_Comm *comm), (comm))
HPCR_DEFINE_NOTED_MPI(Comm_idup, comm_idup, (MPI_Comm comm, MPI_Comm *copy, MPI_Request *request),
                      (comm, copy, request))
HPCR_DEFINE_NOTED_MPI(Intercomm_merge, intercomm_merge, (MPI_Comm bridge, int is_high, MPI_Comm *merged),
                      (bridge, is_high, merged))

#ifdef HPCR_HAS_SESSIONS
#define IDUP_PARAMETERS (MPI_Comm comm, MPI_Info info, MPI_Comm *copy, MPI_Request *request)
#define GROUP_PARAMETERS \
  (MPI_Group group, const char *tag, MPI_Info info, MPI_Errhandler handler, MPI_Comm *made)

static int comm_idup_with_info IDUP_PARAMETERS {
  hpcr_note_nonblocking_dup();
  return with_new_request(HPCR_FUNCTION_Comm_idup_with_info, hpcr_host.Comm_idup_with_info(comm, info, copy, request), request);
}

static int comm_create_from_group GROUP_PARAMETERS {
  hpcr_may_have_outsiders = true;
  return hpcr_host.Comm_create_from_group(group, tag, info, handler, made);
}

static int session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session) {
  hpcr_match_note_session();
  return hpcr_host.Session_init(info, handler, session);
}

HPCR_DEFINE_NOTED_MPI(Session_init, session_init, (MPI_Info info, MPI_Errhandler handler, MPI_Session *session),
                      (info, handler, session))
HPCR_DEFINE_NOTED_MPI(Comm_idup_with_info, comm_idup_with_info, IDUP_PARAMETERS, (comm, info, copy, request))
HPCR_DEFINE_NOTED_MPI(Comm_create_from_group, comm_create_from_group, GROUP_PARAMETERS,
                      (group, tag, info, handler, made))
#endif
