#include "match/messages.h"

#include <string.h>

#include "match/evidence.h"
#include "match/hooks.h"
#include "match/ledger.h"
#include "match/posted.h"

/* A call must end even while a sender is quicker. */
enum { MOST_AT_ONCE = 1 << 16, POLLS_BEFORE_LISTING = 64, MOST_MPICH_REQUESTS = 200000 };

static unsigned fruitless_polls;

static void keep(hpcr_lane *lane, hpcr_match_entry *entry, hpcr_envelope envelope) {
  hpcr_queue_append(&lane->unexpected, envelope, entry->number);
  lane->kept_from[envelope.source % HPCR_SOURCE_CLASSES]++;
  lane->unexpected_credit -= hpcr_cost_among(lane->ranks, HPCR_HAS_LIST_PER_SOURCE);
  hpcr_count_entry(&hpcr_matcher.ledger->unexpected, &lane->unexpected);
  hpcr_count_kept(1);
  if (!hpcr_matcher.is_active) hpcr_hooks_update();
}

/* In MPICH 4 a kept message takes a request, of which it has 262,000. */
static bool has_host_room(void) {
  return HPCR_IS_OPEN_MPI || !hpcr_matcher.kept ||
         hpcr_matcher.kept + hpcr_matcher.unfinished < MOST_MPICH_REQUESTS;
}

/* Room comes first, since the host does not take a message back. False if none was taken. */
static bool take_one(hpcr_lane *lane, hpcr_match_entry **receiver) {
  hpcr_match_entry *room =
      has_host_room() && hpcr_queue_reserve(&lane->unexpected, 1) ? hpcr_entry_take() : NULL;
  if (!room) {
    hpcr_give_up_for_memory(lane);
    return false;
  }
  int has_come = 0;
  hpcr_match_entry *fitting = NULL;
  hpcr_matcher.is_busy = true;
  hpcr_bare.Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, lane->comm, &has_come, &room->message,
                    &room->status);
  if (has_come) {
    const hpcr_envelope envelope = {room->status.MPI_SOURCE, room->status.MPI_TAG};
    if (hpcr_is_holding(lane)) fitting = hpcr_deliver(lane, envelope, &room->message);
    if (!fitting) keep(lane, room, envelope);
  }
  hpcr_matcher.is_busy = false;
  if (fitting) *receiver = fitting;
  if (fitting || !has_come) hpcr_entry_return(room);
  fruitless_polls = has_come ? 0 : fruitless_polls + 1;
  if (fruitless_polls >= POLLS_BEFORE_LISTING) hpcr_list_what_waits();
  return has_come;
}

hpcr_match_entry *hpcr_poll_once(void) {
  hpcr_match_entry *receiver = NULL;
  if (hpcr_matcher.is_busy) return NULL;
  HPCR_EACH_LANE(lane) {
    if (hpcr_is_holding(lane)) take_one(lane, &receiver);
  }
  return receiver;
}

void hpcr_poll(void) {
  hpcr_match_entry *receiver = NULL;
  if (!hpcr_matcher.held || hpcr_matcher.is_busy) return;
  HPCR_EACH_LANE(lane) {
    for (int i = 0; i < MOST_AT_ONCE && hpcr_is_holding(lane) && take_one(lane, &receiver);) i++;
  }
}

/* The host's list is then empty, and receives that find nothing here can wait there. */
static void take_backlog(hpcr_lane *lane) {
  hpcr_match_entry *receiver = NULL;
  int taken = 0;
  if (lane && hpcr_may_engage(lane)) {
    while (taken < MOST_AT_ONCE && take_one(lane, &receiver)) taken++;
  }
  if (taken < HPCR_DEEP) {
    hpcr_calm_messages(-HPCR_ENGAGEMENT_COST / 4);
  } else {
    hpcr_matcher.ledger->engagements++;
  }
}

static hpcr_found search(hpcr_lane *lane, int source, int tag) {
  if (!lane || !lane->unexpected.size) return (hpcr_found){0};
  if (source != MPI_ANY_SOURCE && !lane->kept_from[source % HPCR_SOURCE_CLASSES])
    return (hpcr_found){0};
  const hpcr_found found = hpcr_queue_find(&lane->unexpected, hpcr_envelope_of(source, tag));
  hpcr_count_search(&hpcr_matcher.ledger->unexpected, found);
  lane->unexpected_credit += found.passed;
  return found;
}

hpcr_sought hpcr_seek(int source, int tag, MPI_Comm comm) {
  hpcr_lane *lane = hpcr_matcher.is_always ? hpcr_lane_open(comm) : hpcr_lane_of(comm);
  if (lane && !hpcr_is_plain(source, tag, lane->ranks)) return (hpcr_sought){0};
  const hpcr_found kept = search(lane, source, tag);
  if (kept.is_found || (lane && hpcr_is_holding(lane)) ||
      !hpcr_are_messages_piling_up(source, tag, comm))
    return (hpcr_sought){lane, kept};
  lane = hpcr_lane_open(comm);
  take_backlog(lane);
  return (hpcr_sought){lane, search(lane, source, tag)};
}

/* Only the functions that complete several requests may write MPI_ERROR. */
void hpcr_describe_kept(hpcr_sought sought, MPI_Status *status) {
  if (status == MPI_STATUS_IGNORE) return;
  const int error = status->MPI_ERROR;
  *status = hpcr_entry_at(sought.kept.value)->status;
  status->MPI_ERROR = error;
}

static void note_empty(hpcr_lane *lane) {
  hpcr_calm_messages(lane->unexpected_credit);
  lane->unexpected_credit = 0;
  hpcr_hooks_update();
}

MPI_Message hpcr_claim_kept(hpcr_sought sought) {
  hpcr_match_entry *entry = hpcr_entry_at(sought.kept.value);
  MPI_Message message = entry->message;
  sought.lane->kept_from[entry->status.MPI_SOURCE % HPCR_SOURCE_CLASSES]--;
  hpcr_entry_return(entry);
  hpcr_queue_remove(&sought.lane->unexpected, sought.kept);
  hpcr_count_kept(-1);
  if (!sought.lane->unexpected.size) note_empty(sought.lane);
  return message;
}

static bool forget(uint32_t number, void *unused) {
  (void)unused;
  hpcr_entry_return(hpcr_entry_at(number));
  hpcr_count_kept(-1);
  return true;
}

void hpcr_forget_kept(hpcr_lane *lane) {
  hpcr_queue_visit(&lane->unexpected, HPCR_OLDEST_FIRST, forget, NULL);
  hpcr_queue_clear(&lane->unexpected);
  memset(lane->kept_from, 0, sizeof lane->kept_from);
  note_empty(lane);
}
