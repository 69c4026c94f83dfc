#include "match/match.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "match/counters.h"
#include "match/evidence.h"
#include "match/hooks.h"
#include "match/posted.h"

static hpcr_match_ledger unread_ledger;
hpcr_matcher_state hpcr_matcher = {.ledger = &unread_ledger};

static _Atomic bool has_session;

hpcr_match_ledger hpcr_own_matching(void) { return *hpcr_matcher.ledger; }

static hpcr_match_mode mode_asked_for(void) {
  const char *name = hpcr_settings_read().matching;
  if (!name) return HPCR_MATCH_AUTO;
  return strcmp(name, "always") == 0 ? HPCR_MATCH_ALWAYS : HPCR_MATCH_OFF;
}

/* libfabric's tcp provider stops reading a connection at 64 unreceived messages, and the one for a
 * held receive would be behind them. */
void hpcr_match_prepare(void) {
  if (mode_asked_for() != HPCR_MATCH_OFF) setenv("FI_TCP_MAX_SAVED", "4096", 0);
}

typedef struct {
  bool is_off;
  bool has_threads;
} objections;

/* All ranks or none: a ready send needs its receive in the host, and constructors.c meets. */
static hpcr_match_mode agree(hpcr_match_mode own) {
  if (hpcr_private_world == MPI_COMM_NULL)
    return own == HPCR_MATCH_OFF ? own : HPCR_MATCH_RANKS_DIFFER;
  int level = MPI_THREAD_SINGLE;
  hpcr_host.Query_thread(&level);
  const objections here = {own == HPCR_MATCH_OFF, level == MPI_THREAD_MULTIPLE || has_session};
  objections anywhere = {.is_off = true};
  hpcr_host_or(hpcr_private_world, &here, &anywhere, sizeof here);
  if (here.is_off) return own;
  if (anywhere.is_off) return HPCR_MATCH_RANKS_DIFFER;
  return anywhere.has_threads ? HPCR_MATCH_THREADS : own;
}

static int highest_tag(void) {
  const int *bound = NULL;
  int is_set = 0;
  hpcr_host.Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &is_set);
  return is_set ? *bound : INT32_MAX;
}

void hpcr_match_start(hpcr_match_ledger *ledger) {
  hpcr_matcher.ledger = ledger;
  /* An earlier program of the same script may have left its queues full. */
  ledger->posted.waiting = ledger->unexpected.waiting = 0;
  ledger->are_lists_current = false;
  const hpcr_match_mode mode = agree(mode_asked_for());
  ledger->mode = mode;
  if (mode != HPCR_MATCH_AUTO && mode != HPCR_MATCH_ALWAYS) return;

  const char *kernel = hpcr_queue_choose_kernel(hpcr_settings_read().simd);
  snprintf(ledger->kernel, sizeof ledger->kernel, "%s",
           kernel ? kernel : hpcr_queue_choose_kernel("portable"));
  hpcr_matcher.is_started = true;
  hpcr_matcher.is_always = mode == HPCR_MATCH_ALWAYS;
  hpcr_matcher.highest_tag = highest_tag();
  hpcr_hooks_install();
  hpcr_evidence_start();
}

void hpcr_match_note_session(void) {
  if (atomic_exchange(&has_session, true) || !hpcr_matcher.is_started) return;
  hpcr_close_matcher();
  if (!hpcr_matcher.ledger->engagements) hpcr_matcher.ledger->mode = HPCR_MATCH_THREADS;
}
