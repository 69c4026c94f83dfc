/* The ends of datatypes, of communicators and of MPI. */
#include "match/lifetimes.h"

#include "match/copies.h"
#include "match/handles.h"
#include "match/hooks.h"
#include "match/ledger.h"
#include "match/loans.h"
#include "match/messages.h"
#include "match/posted.h"
#include "match/uses.h"

static int type_free(MPI_Datatype *type) {
  hpcr_forget_checked_type();
  if (!type || !hpcr_defer_type_free(*type)) return hpcr_bare.Type_free(type);
  *type = MPI_DATATYPE_NULL;
  return MPI_SUCCESS;
}

void hpcr_forget_comm(MPI_Comm comm) {
  hpcr_lane *lane = hpcr_lane_of(comm);
  if (!lane) return;
  hpcr_forget_kept(lane);
  hpcr_lane_close(lane);
}

/* Its attributes' callbacks may still receive kept messages, and so may its persistent receives. */
static int free_by(int (*host_function)(MPI_Comm *), MPI_Comm *comm) {
  MPI_Comm handle = comm ? *comm : MPI_COMM_NULL;
  hpcr_hand_over();
  hpcr_lane *lane = hpcr_lane_of(handle);
  if (lane) hpcr_give_up(lane);
  hpcr_matcher.blocking_calls_under_way++;
  const int error = host_function(comm);
  hpcr_matcher.blocking_calls_under_way--;
  if (error != MPI_SUCCESS) return error;
  if (!hpcr_note_comm_free(handle)) hpcr_forget_comm(handle);
  if ((lane = hpcr_lane_of(handle))) lane->is_barred = true;
  return MPI_SUCCESS;
}

static int comm_free(MPI_Comm *comm) { return free_by(hpcr_bare.Comm_free, comm); }
static int comm_disconnect(MPI_Comm *comm) { return free_by(hpcr_bare.Comm_disconnect, comm); }

static int comm_set_info(MPI_Comm comm, MPI_Info hints) {
  hpcr_hand_over();
  const int error = hpcr_bare.Comm_set_info(comm, hints);
  hpcr_lane *lane = hpcr_lane_of(comm);
  if (lane) hpcr_lane_review(lane);
  if (lane && lane->is_barred) hpcr_give_up(lane);
  return error;
}

static int finalize(void) {
  hpcr_close_matcher();
  hpcr_drop_stand_in();
  hpcr_finish_detached_copies();
  hpcr_list_what_waits();
  const int error = hpcr_bare.Finalize();
  hpcr_matcher.is_started = false;
  return error;
}

void hpcr_hook_lifetimes(hpcr_tables *tables) {
  HPCR_HOOK_WATCHING(Type_free, type_free);
  HPCR_HOOK_WATCHING(Comm_free, comm_free);
  HPCR_HOOK_WATCHING(Comm_disconnect, comm_disconnect);
  HPCR_HOOK_WATCHING(Comm_set_info, comm_set_info);
  HPCR_HOOK_ALWAYS(Finalize, finalize);
}
