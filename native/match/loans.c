#include "match/loans.h"

#include "match/handles.h"
#include "match/lanes.h"

static MPI_Request stand_in = MPI_REQUEST_NULL;

MPI_Request hpcr_hopeless_receive(void) {
  MPI_Request request = MPI_REQUEST_NULL;
  int self = 0;
  hpcr_bare.Comm_rank(hpcr_private_world, &self);
  hpcr_bare.Irecv(NULL, 0, MPI_BYTE, self, HPCR_SILENT_TAG, hpcr_private_world, &request);
  return request;
}

void hpcr_drop_stand_in(void) {
  if (stand_in == MPI_REQUEST_NULL || hpcr_matcher.loans_under_way) return;
  hpcr_bare.Cancel(&stand_in);
  hpcr_bare.Wait(&stand_in, MPI_STATUS_IGNORE);
}

hpcr_loan hpcr_lend(int count, MPI_Request *requests) {
  hpcr_loan loan = {requests, HPCR_NO_ENTRY};
  hpcr_matcher.loans_under_way++;
  if (!requests || !hpcr_matcher.unfinished) return loan;
  HPCR_EACH_LANE(lane) lane->account.last_lent = count > 0 ? (uint32_t)count : 0;
  /* Backwards, so that they are settled in their order. */
  for (int i = count; i > 0;) {
    hpcr_match_entry *entry = hpcr_unfinished(requests[--i]);
    if (!entry || entry->is_lent) continue;
    entry->is_lent = true;
    hpcr_note_place(entry, &requests[i]);
    entry->next_lent = loan.first;
    loan.first = entry->number;
    if (entry->state == HPCR_HELD && stand_in == MPI_REQUEST_NULL)
      stand_in = hpcr_hopeless_receive();
    requests[i] = entry->state == HPCR_HELD ? stand_in : entry->real;
  }
  return loan;
}

int hpcr_settle(hpcr_loan loan, int result) {
  for (uint32_t number = loan.first; number != HPCR_NO_ENTRY;) {
    hpcr_match_entry *entry = hpcr_entry_at(number);
    MPI_Request *request = &loan.requests[hpcr_place_among(entry, loan.requests)];
    number = entry->next_lent;
    entry->is_lent = false;
    *request = *request == MPI_REQUEST_NULL ? hpcr_finish(entry) : entry->handle;
  }
  hpcr_matcher.loans_under_way--;
  if (!hpcr_matcher.is_active) hpcr_drop_stand_in();
  return result;
}
