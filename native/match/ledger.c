#include "match/ledger.h"

#include "match/lanes.h"

static void list(hpcr_queue_ledger *ledger, uint32_t *count, const hpcr_queue *queue,
                 MPI_Comm comm) {
  hpcr_envelope oldest[HPCR_MOST_LISTED];
  const size_t found = hpcr_queue_oldest(queue, oldest, HPCR_MOST_LISTED - *count);
  for (size_t i = 0; i < found; i++) {
    ledger->listed[(*count)++] =
        (hpcr_listed){oldest[i].source, oldest[i].tag, comm == MPI_COMM_WORLD};
  }
}

/* Hosted receives are left out, since the host may have matched them. */
void hpcr_list_what_waits(void) {
  hpcr_match_ledger *ledger = hpcr_matcher.ledger;
  if (ledger->are_lists_current) return;
  uint32_t receives = 0;
  uint32_t messages = 0;
  HPCR_EACH_LANE(lane) {
    if (hpcr_is_holding(lane)) list(&ledger->posted, &receives, &lane->posted, lane->comm);
    list(&ledger->unexpected, &messages, &lane->unexpected, lane->comm);
  }
  ledger->posted.listed_count = receives;
  ledger->unexpected.listed_count = messages;
  atomic_thread_fence(memory_order_release);
  ledger->are_lists_current = true;
}
