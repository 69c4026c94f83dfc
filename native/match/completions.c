/* The Wait and Test forms. */
#include "match/handlers.h"
#include "match/handles.h"
#include "match/hooks.h"
#include "match/ledger.h"
#include "match/loans.h"
#include "match/messages.h"
#include "match/posted.h"
#include "match/waiting.h"

#define LENDING(count, requests, call)                 \
  ({                                                   \
    const hpcr_loan loan = hpcr_lend(count, requests); \
    hpcr_settle(loan, call);                           \
  })

/* MPI_COMM_NULL unless it is a persistent receive that the host has under another request. */
static MPI_Comm persistent_on(const MPI_Request *request) {
  const hpcr_match_entry *entry = request ? hpcr_unfinished(*request) : NULL;
  return entry && entry->is_persistent ? entry->receive.comm : MPI_COMM_NULL;
}

#define LENDING_ONE(request, call)                                                \
  ({                                                                              \
    MPI_Comm owner = persistent_on(request);                                      \
    owner == MPI_COMM_NULL ? LENDING(1, request, call)                            \
                           : HPCR_REPORTING_ON(owner, LENDING(1, request, call)); \
  })

static void catch_up(void) {
  hpcr_reconsider_hand_over();
  hpcr_poll();
}

static void wait_until_none_is_held(int count, const MPI_Request requests[]) {
  hpcr_reconsider_hand_over();
  for (int i = 0; requests && i < count && hpcr_matcher.held; i++) {
    const hpcr_match_entry *entry = hpcr_unfinished(requests[i]);
    if (entry) hpcr_wait_while_held(entry);
  }
}

static int wait_one(MPI_Request *request, MPI_Status *status) {
  wait_until_none_is_held(1, request);
  return LENDING_ONE(request, hpcr_wait(request, status));
}

static int wait_all(int count, MPI_Request requests[], MPI_Status statuses[]) {
  wait_until_none_is_held(count, requests);
  return LENDING(count, requests, hpcr_wait_all(count, requests, statuses));
}

static int test_one(MPI_Request *request, int *flag, MPI_Status *status) {
  catch_up();
  return LENDING_ONE(request, hpcr_bare.Test(request, flag, status));
}

static int test_all(int count, MPI_Request requests[], int *flag, MPI_Status statuses[]) {
  catch_up();
  return LENDING(count, requests, hpcr_bare.Testall(count, requests, flag, statuses));
}

static int test_some(int count, MPI_Request requests[], int *done, int indices[],
                     MPI_Status statuses[]) {
  catch_up();
  return LENDING(count, requests, hpcr_bare.Testsome(count, requests, done, indices, statuses));
}

static int wait_some(int count, MPI_Request requests[], int *done, int indices[],
                     MPI_Status statuses[]) {
  hpcr_reconsider_hand_over();
  while (hpcr_matcher.held && done) {
    *done = MPI_UNDEFINED;
    const int error = test_some(count, requests, done, indices, statuses);
    if (error != MPI_SUCCESS || *done) return error;
  }
  hpcr_list_what_waits();
  return LENDING(count, requests, hpcr_bare.Waitsome(count, requests, done, indices, statuses));
}

/* Programs call the any-forms once for each request, and lending all of them each time would cost
 * more than matching saves. So this finds one that is likely to be complete, or gives `count`. */
static int likely_index(int count, const MPI_Request requests[], int polls) {
  static int resume_at;
  for (int i = 0; i < polls && hpcr_matcher.held; i++) {
    const hpcr_match_entry *matched = hpcr_poll_once();
    const size_t index = matched ? hpcr_place_among(matched, requests) : SIZE_MAX;
    if (index < (size_t)count && requests[index] == matched->handle) return (int)index;
  }
  /* Each is looked at once in a round of the array, however many calls that takes. */
  for (int i = 0; i < count && hpcr_matcher.unfinished > hpcr_matcher.held; i++) {
    if (++resume_at >= count) resume_at = 0;
    const hpcr_match_entry *entry = hpcr_unfinished(requests[resume_at]);
    if (entry && entry->state != HPCR_HELD) return resume_at;
  }
  return count;
}

typedef struct {
  int count;
  MPI_Request *requests;
  int *index;
  int *flag;
  MPI_Status *status;
} any_form;

static int test_from(const any_form *call, int first, int count) {
  MPI_Request *part = first ? call->requests + first : call->requests;
  const int error =
      LENDING(count, part, hpcr_bare.Testany(count, part, call->index, call->flag, call->status));
  if (first && *call->index != MPI_UNDEFINED) *call->index += first;
  return error;
}

enum { FEW_REQUESTS = 16 };

/* Clears the flag unless that one was complete. */
static int test_likely(const any_form *call, int polls) {
  const bool is_long = call->count > FEW_REQUESTS && call->requests && call->index;
  if (!is_long) hpcr_poll();
  const int likely = is_long ? likely_index(call->count, call->requests, polls) : call->count;
  if (likely < call->count) return test_from(call, likely, 1);
  *call->flag = false;
  return MPI_SUCCESS;
}

static int test_any_after(const any_form *call, int polls) {
  if (call->flag) {
    const int error = test_likely(call, polls);
    if (error != MPI_SUCCESS || *call->flag) return error;
    *call->flag = true;
  }
  return test_from(call, 0, call->count);
}

static int test_any(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status) {
  hpcr_reconsider_hand_over();
  return test_any_after(&(any_form){count, requests, index, flag, status}, 2);
}

static int wait_any(int count, MPI_Request requests[], int *index, MPI_Status *status) {
  hpcr_reconsider_hand_over();
  int flag = true;
  const any_form call = {count, requests, index, &flag, status};
  /* It polls for about as long as a look at all of them takes, except at first. */
  for (int polls = 2; hpcr_matcher.held; polls = 2 + count / 8) {
    const int error = test_any_after(&call, polls);
    if (error != MPI_SUCCESS || flag) return error;
  }
  const int error = test_likely(&call, 0);
  if (error != MPI_SUCCESS || flag) return error;
  hpcr_list_what_waits();
  return LENDING(count, requests, hpcr_bare.Waitany(count, requests, index, status));
}

static int get_status(MPI_Request request, int *flag, MPI_Status *status) {
  catch_up();
  return LENDING(1, &request, hpcr_bare.Request_get_status(request, flag, status));
}

/* MPI 4.1 has these three, and MPIs differ on whether their arrays are constant. */
#define GET_STATUSES(form, parameters, ...)                                            \
  static int get_status_##form parameters {                                            \
    catch_up();                                                                        \
    return LENDING(count, requests,                                                    \
                   hpcr_bare.Request_get_status_##form(count, requests, __VA_ARGS__)); \
  }
#define HOOK_GET_STATUSES(form) \
  HPCR_HOOK_ACTIVE(Request_get_status_##form, (void *)get_status_##form)

#ifdef HPCR_HAS_Request_get_status_all
// clang-format off
GET_STATUSES(all, (int count, MPI_Request requests[], int *flag, MPI_Status statuses[]), flag, statuses)
GET_STATUSES(any, (int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status),
             index, flag, status)
GET_STATUSES(some, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status statuses[]),
             done, indices, statuses)
// clang-format on
#endif

void hpcr_hook_completions(hpcr_tables *tables) {
  HPCR_HOOK_ACTIVE(Wait, wait_one);
  HPCR_HOOK_ACTIVE(Waitall, wait_all);
  HPCR_HOOK_ACTIVE(Waitany, wait_any);
  HPCR_HOOK_ACTIVE(Waitsome, wait_some);
  HPCR_HOOK_ACTIVE(Test, test_one);
  HPCR_HOOK_ACTIVE(Testall, test_all);
  HPCR_HOOK_ACTIVE(Testany, test_any);
  HPCR_HOOK_ACTIVE(Testsome, test_some);
  HPCR_HOOK_ACTIVE(Request_get_status, get_status);
#ifdef HPCR_HAS_Request_get_status_all
  HOOK_GET_STATUSES(all);
  HOOK_GET_STATUSES(any);
  HOOK_GET_STATUSES(some);
#endif
}
