#include "match/posted.h"

#include "match/evidence.h"
#include "match/hooks.h"
#include "match/hosting.h"
#include "match/ledger.h"

static void begin_spell(hpcr_lane *lane) {
  hpcr_account_open(&lane->account, lane->ranks, HPCR_HAS_LIST_PER_SOURCE);
  lane->stance = HPCR_HOLDING;
  hpcr_matcher.ledger->engagements++;
  hpcr_hooks_update();
}

static void end_spell(hpcr_lane *lane) {
  lane->stance = HPCR_PASSING;
  hpcr_calm_receives(lane->account.credit);
  hpcr_hooks_update();
}

void hpcr_engage(MPI_Comm comm) {
  hpcr_lane *lane = hpcr_lane_open(comm);
  const bool can = lane && lane->stance == HPCR_PASSING && hpcr_may_engage(lane);
  hpcr_calm_receives(can ? 0 : -HPCR_ENGAGEMENT_COST);
  if (can) begin_spell(lane);
}

static bool pass(uint32_t number, void *unused) {
  (void)unused;
  hpcr_entry_at(number)->state = HPCR_PASSED;
  return true;
}

void hpcr_give_up(hpcr_lane *lane) {
  if (lane->stance == HPCR_PASSING) return;
  if (lane->stance == HPCR_HOLDING) hpcr_host_lane(lane);
  hpcr_queue_visit(&lane->posted, HPCR_OLDEST_FIRST, pass, NULL);
  hpcr_queue_clear(&lane->posted);
  end_spell(lane);
}

static void back_off(hpcr_lane *lane) {
  hpcr_matcher.ledger->back_offs++;
  hpcr_give_up(lane);
}

void hpcr_give_up_for_memory(hpcr_lane *lane) {
  hpcr_matcher.ledger->memory_back_offs++;
  hpcr_give_up(lane);
  hpcr_calm_receives(-HPCR_ENGAGEMENT_COST);
}

void hpcr_close_matcher(void) {
  hpcr_matcher.is_closed = true;
  HPCR_EACH_LANE(lane) hpcr_give_up(lane);
  hpcr_hooks_update();
}

void hpcr_hand_over(void) {
  if (hpcr_matcher.is_busy || !hpcr_matcher.is_active) return;
  if (hpcr_matcher.held) hpcr_matcher.ledger->hand_overs++;
  HPCR_EACH_LANE(lane) {
    lane->account.receives_since_hand_over = 0;
    if (lane->stance == HPCR_HOLDING) hpcr_host_lane(lane);
  }
  hpcr_list_what_waits();
}

static void follow(hpcr_lane *lane, hpcr_advice advice) {
  if (hpcr_matcher.is_always) advice = HPCR_TAKE_THEM_BACK;
  if (advice == HPCR_GIVE_THEM_UP) back_off(lane);
  if (advice != HPCR_TAKE_THEM_BACK || !hpcr_may_engage(lane)) return;
  hpcr_take_back(lane);
  if (!lane->posted.size) end_spell(lane);
}

void hpcr_reconsider_hand_over(void) {
  HPCR_EACH_LANE(lane) {
    if (lane->stance == HPCR_HOSTING && !hpcr_is_in_collective())
      follow(lane, hpcr_advise_at_wait(&lane->account, lane->posted.size));
  }
}

void hpcr_prepare_lane(hpcr_lane *lane) {
  if (lane->stance == HPCR_HOSTING)
    follow(lane, hpcr_advise_at_receive(&lane->account, lane->posted.size));
  if (hpcr_matcher.is_always && lane->stance == HPCR_PASSING && hpcr_may_engage(lane))
    begin_spell(lane);
  if (lane->stance != HPCR_PASSING && !hpcr_queue_reserve(&lane->posted, 1))
    hpcr_give_up_for_memory(lane);
}

void hpcr_enqueue(hpcr_lane *lane, hpcr_match_entry *entry) {
  entry->lane = (size_t)(lane - hpcr_lanes);
  hpcr_queue_append(&lane->posted, hpcr_wanted_by(entry), entry->number);
  hpcr_account_enter(&lane->account, hpcr_wanted_by(entry));
  hpcr_count_entry(&hpcr_matcher.ledger->posted, &lane->posted);
  if (lane->stance == HPCR_HOSTING) {
    hpcr_host_receive(entry);
  } else {
    entry->state = HPCR_HELD;
    hpcr_count_held(1);
  }
}

static void note_leaving(hpcr_lane *lane, hpcr_match_entry *entry) {
  if (entry->state == HPCR_HELD) hpcr_count_held(-1);
  entry->state = HPCR_PASSED;
  hpcr_account_leave(&lane->account, hpcr_wanted_by(entry));
  if (!lane->posted.size) end_spell(lane);
}

void hpcr_dequeue(hpcr_match_entry *entry) {
  hpcr_lane *lane = &hpcr_lanes[entry->lane];
  hpcr_queue_cancel(&lane->posted, hpcr_wanted_by(entry), entry->number);
  note_leaving(lane, entry);
}

hpcr_match_entry *hpcr_deliver(hpcr_lane *lane, hpcr_envelope envelope, MPI_Message *message) {
  const hpcr_found found = hpcr_queue_find(&lane->posted, envelope);
  hpcr_count_search(&hpcr_matcher.ledger->posted, found);
  const bool pays =
      hpcr_account_search(&lane->account, envelope.source, found.passed, lane->posted.size);
  hpcr_match_entry *entry = found.is_found ? hpcr_entry_at(found.value) : NULL;
  if (entry) {
    hpcr_queue_remove(&lane->posted, found);
    hpcr_receive_matched(entry, message);
    note_leaving(lane, entry);
  }
  if (!pays && !hpcr_matcher.is_always && lane->stance == HPCR_HOLDING) back_off(lane);
  return entry;
}
