#include "match/evidence.h"

#include "base/quick_clock.h"
#include "match/lanes.h"

enum { SAMPLE_EVERY = 128, CALIBRATIONS = 8, SLOW_SEARCH_NS = 600 };

hpcr_evidence_state hpcr_evidence = {.until_sample = SAMPLE_EVERY, .now = UINT16_MAX / 2};

/* Taken at the start, since MPICH keeps all communicators' messages in one list. */
static uint64_t empty_search_ns = UINT64_MAX;

static uint64_t time_search(int source, int tag, MPI_Comm comm) {
  int is_there = 0;
  const uint64_t begun = hpcr_quick_ns();
  hpcr_bare.Iprobe(source, tag, comm, &is_there, MPI_STATUS_IGNORE);
  return hpcr_quick_ns() - begun;
}

void hpcr_evidence_start(void) {
  for (int i = 0; i < CALIBRATIONS; i++) {
    const uint64_t ns = time_search(MPI_ANY_SOURCE, HPCR_SILENT_TAG, hpcr_private_world);
    if (ns < empty_search_ns) empty_search_ns = ns;
  }
}

static bool is_search_slow(int source, int tag, MPI_Comm comm) {
  return time_search(source, tag, comm) > empty_search_ns + SLOW_SEARCH_NS;
}

bool hpcr_are_messages_piling_up(int source, int tag, MPI_Comm comm) {
  if (--hpcr_evidence.until_sample > 0) return false;
  hpcr_evidence.until_sample = SAMPLE_EVERY;
  if (hpcr_matcher.is_closed || !hpcr_is_programs_own_call()) return false;
  const int ranks = hpcr_ranks_of(comm);
  if (!ranks || !hpcr_is_plain(source, tag, ranks)) return false;
  /* One may have had messages to move, or been interrupted. */
  for (int i = 0; i < 3; i++) {
    if (!is_search_slow(source, tag, comm)) return false;
  }
  return true;
}

void hpcr_calm_receives(int64_t credit) {
  hpcr_evidence.score = 0;
  hpcr_evidence.calm += hpcr_calm_after(credit);
}

void hpcr_calm_messages(int64_t credit) { hpcr_evidence.until_sample += hpcr_calm_after(credit); }
