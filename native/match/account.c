#include "match/account.h"

#include "base/bits.h"

enum { BASE_COST = 64, SEARCHES_PER_VERDICT = 64, MOST_DEBT = 65536 };

/* A wildcard probe looks into every source's list. */
uint32_t hpcr_cost_among(int ranks, bool has_list_per_source) {
  return BASE_COST + (has_list_per_source ? (uint32_t)ranks / 2 : 0);
}

void hpcr_account_open(hpcr_account *account, int ranks, bool has_list_per_source) {
  *account = (hpcr_account){.has_list_per_source = has_list_per_source,
                            .cost = hpcr_cost_among(ranks, has_list_per_source),
                            .credit = -HPCR_ENGAGEMENT_COST,
                            .may_take_back_on_trust = true};
}

static uint32_t *count_of(hpcr_account *account, int source) {
  return source == HPCR_ANY ? &account->wildcards
                            : &account->by_source[source % HPCR_SOURCE_CLASSES];
}

void hpcr_account_enter(hpcr_account *account, hpcr_envelope wanted) {
  account->credit -= account->cost;
  account->cancels_in_a_row = 0;
  ++*count_of(account, wanted.source);
}

void hpcr_account_leave(hpcr_account *account, hpcr_envelope wanted) {
  --*count_of(account, wanted.source);
}

bool hpcr_account_cancel(hpcr_account *account) { return ++account->cancels_in_a_row < HPCR_DEEP; }

void hpcr_account_move(hpcr_account *account, uint32_t receives) {
  account->credit -= (int64_t)receives * BASE_COST / 2;
}

bool hpcr_account_search(hpcr_account *account, int source, uint32_t passed, uint32_t depth) {
  int64_t saved = passed;
  if (account->has_list_per_source)
    saved = saved * (account->wildcards + *count_of(account, source)) / depth;
  saved -= account->last_lent;
  account->last_lent = 0;
  account->credit += saved;
  account->recently_saved += saved;
  if (++account->recent_searches < SEARCHES_PER_VERDICT) return true;
  const bool pays = account->recently_saved >= (int64_t)SEARCHES_PER_VERDICT * account->cost;
  account->recent_searches = 0;
  account->recently_saved = 0;
  return pays;
}

bool hpcr_has_waited_long(const hpcr_account *account, uint32_t depth) {
  return account->receives_since_hand_over >= depth;
}

/* Each receive behind the others loses up to `depth` steps, and the way back and forth costs
 * BASE_COST times that. So a program that often blocks in the host is left there. */
hpcr_advice hpcr_advise_at_receive(hpcr_account *account, uint32_t depth) {
  if (account->credit < -(MOST_DEBT + 4 * (int64_t)account->cost * depth)) return HPCR_GIVE_THEM_UP;
  const bool is_due = ++account->receives_since_hand_over >= BASE_COST &&
                      (!account->is_cancelling_slow || hpcr_has_waited_long(account, depth));
  return is_due && depth >= HPCR_DEEP ? HPCR_TAKE_THEM_BACK : HPCR_LEAVE_THEM;
}

/* One wait may see all of their messages come, so there is no time to gather evidence. */
hpcr_advice hpcr_advise_at_wait(const hpcr_account *account, uint32_t depth) {
  const bool can_afford = account->may_take_back_on_trust || account->credit > 0;
  return can_afford && !account->is_cancelling_slow && depth >= HPCR_DEEP ? HPCR_TAKE_THEM_BACK
                                                                          : HPCR_LEAVE_THEM;
}
