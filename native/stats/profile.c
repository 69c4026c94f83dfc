#include "stats/profile.h"

#include <pthread.h>

#include "base/process.h"
#include "stats/books.h"
#include "stats/span.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static hpcr_profile_index *running;
static uint64_t prepared_ns;
static uint64_t started_ns;
static uint64_t starved_before_ns;

void hpcr_profile_prepare(void) {
  prepared_ns = hpcr_now_ns();
  hpcr_quick_clock_begin();
}

void hpcr_profile_start(hpcr_board *board, hpcr_profile_index *index, hpcr_function init) {
  hpcr_quick_clock_finish();
  hpcr_books_open(board, index);
  hpcr_threads_open();
  starved_before_ns = hpcr_starved_ns();
  const uint64_t now = started_ns = hpcr_now_ns();
  hpcr_ledger *ledger = hpcr_this_thread.ledger;
  if (ledger) {
    hpcr_book(ledger, init, 0, HPCR_NO_LOAD, now - prepared_ns);
    ledger->position = (hpcr_position){.seen_ns = now, .call.function = (uint16_t)init};
  }
  index->counting_since_ns = now;
  running = index;
}

static void end_stretch(void) {
  const uint64_t since = atomic_exchange(&running->counting_since_ns, 0);
  if (since) running->counted_ns += hpcr_now_ns() - since;
}

void hpcr_profile_pause(void) {
  pthread_mutex_lock(&lock);
  if (running) {
    hpcr_is_paused = running->was_paused = true;
    end_stretch();
  }
  pthread_mutex_unlock(&lock);
}

void hpcr_profile_resume(void) {
  pthread_mutex_lock(&lock);
  if (running && atomic_exchange(&hpcr_is_paused, false))
    running->counting_since_ns = hpcr_now_ns();
  pthread_mutex_unlock(&lock);
}

static void note_starvation(void) {
  const uint64_t starved_ns = hpcr_starved_ns();
  if (starved_ns > starved_before_ns)
    running->starved_permille =
        (uint32_t)((starved_ns - starved_before_ns) * 1000 / (hpcr_now_ns() - started_ns + 1));
}

void hpcr_profile_stop(void) {
  pthread_mutex_lock(&lock);
  if (running) {
    end_stretch();
    note_starvation();
  }
  running = NULL;
  pthread_mutex_unlock(&lock);
}
