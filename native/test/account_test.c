/* When matching stays, backs off and takes its receives back, with no MPI and no clock. */
#include "match/account.h"

#include "test/check.h"

enum { DEPTH = 4096 };

static hpcr_account filled(int ranks, bool has_list_per_source) {
  hpcr_account account;
  hpcr_account_open(&account, ranks, has_list_per_source);
  for (int i = 0; i < DEPTH; i++) hpcr_account_enter(&account, (hpcr_envelope){i % ranks, i});
  return account;
}

static bool stays(hpcr_account *account, uint32_t passed) {
  for (int i = 0; i < 1000; i++) {
    if (!hpcr_account_search(account, 0, passed, DEPTH)) return false;
  }
  return true;
}

static void only_long_searches_pay(void) {
  hpcr_account account = filled(2, false);
  CHECK(stays(&account, DEPTH / 2) && hpcr_calm_after(account.credit) == 0, "a gain");
  CHECK(!stays(&account, 3), "an earlier gain keeps it");
  bool pays = true;
  for (int i = 0; i < 1000 && pays; i++) {
    account.last_lent = DEPTH;
    pays = hpcr_account_search(&account, 0, DEPTH / 2, DEPTH);
  }
  CHECK(!pays, "a look at every request for each message");
  account = filled(2, false);
  CHECK(!stays(&account, 0) && hpcr_calm_after(account.credit) > 10L * DEPTH, "a loss");
}

static void lists_per_source_are_shorter(void) {
  hpcr_account one_list = filled(256, false);
  hpcr_account many_lists = filled(256, true);
  CHECK(stays(&one_list, DEPTH / 2) && !stays(&many_lists, DEPTH / 2), "256 senders");
  for (int i = 0; i < DEPTH; i++) {
    hpcr_account_leave(&many_lists, (hpcr_envelope){i % 256, i});
    hpcr_account_enter(&many_lists, (hpcr_envelope){HPCR_ANY, i});
  }
  CHECK(stays(&many_lists, DEPTH / 2), "wildcards are in every list");
}

static int receives_until(hpcr_advice wanted, hpcr_account *account, uint32_t depth) {
  for (int receives = 1; receives < 100 * DEPTH; receives++) {
    if (hpcr_advise_at_receive(account, depth) == wanted) return receives;
    hpcr_account_enter(account, (hpcr_envelope){0, 0});
  }
  return -1;
}

static void receives_come_back_if_that_pays(void) {
  hpcr_account account = filled(2, false);
  CHECK(hpcr_advise_at_wait(&account, DEPTH) == HPCR_TAKE_THEM_BACK, "the first time");
  CHECK(hpcr_advise_at_wait(&account, HPCR_DEEP - 1) == HPCR_LEAVE_THEM, "a shallow queue");
  account.may_take_back_on_trust = false;
  CHECK(hpcr_advise_at_wait(&account, DEPTH) == HPCR_LEAVE_THEM, "in debt");
  CHECK(receives_until(HPCR_TAKE_THEM_BACK, &account, DEPTH) == 64, "at a receive");

  account = filled(2, false);
  account.is_cancelling_slow = true;
  CHECK(receives_until(HPCR_TAKE_THEM_BACK, &account, DEPTH) == DEPTH, "slow cancellations");
  CHECK(receives_until(HPCR_GIVE_THEM_UP, &account, DEPTH) > 0, "endless debt");
}

int main(void) {
  only_long_searches_pay();
  lists_per_source_are_shorter();
  receives_come_back_if_that_pays();
  return 0;
}
