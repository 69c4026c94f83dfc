#include "stats/thread.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/quick_clock.h"
#include "stats/books.h"

HPCR_THREAD_LOCAL hpcr_thread hpcr_this_thread = {.tick = HPCR_NO_TICK};

hpcr_desk *_Atomic hpcr_all_desks;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t desk_key;
static _Atomic bool is_open;

static void leave_desk(void *own) {
  hpcr_desk *desk = own;
  if (!is_open) return;
  *hpcr_this_thread.position = (hpcr_position){0};
  hpcr_this_thread = (hpcr_thread){.tick = HPCR_NO_TICK};
  pthread_mutex_lock(&lock);
  desk->is_taken = false;
  pthread_mutex_unlock(&lock);
}

/* The first free one, so that those with a ledger of their own go first. */
static hpcr_desk *find_desk(void) {
  pthread_mutex_lock(&lock);
  hpcr_desk *_Atomic *link = &hpcr_all_desks;
  uint32_t number = 1;
  for (; *link && (*link)->is_taken; number++) link = &(*link)->next;
  hpcr_desk *desk = *link ? *link : calloc(1, sizeof *desk);
  if (desk) {
    desk->number = number;
    desk->shares_ledger = number >= HPCR_MOST_LEDGERS;
    desk->is_taken = true;
    *link = desk;
  }
  pthread_mutex_unlock(&lock);
  return desk;
}

bool hpcr_thread_take_desk(void) {
  if (!is_open) return false;
  hpcr_desk *desk = find_desk();
  hpcr_ledger *ledger =
      desk ? hpcr_books_ledger(hpcr_min(desk->number, HPCR_MOST_LEDGERS) - 1) : NULL;
  if (!ledger) {
    hpcr_books_note_loss();
    is_open = false;
    return false;
  }
  pthread_setspecific(desk_key, desk);
  const uint64_t now = hpcr_quick_ns();
  hpcr_this_thread = (hpcr_thread){
      .tick = HPCR_NO_TICK,
      .ledger = ledger,
      .position = desk->shares_ledger ? &desk->unseen_position : &ledger->position,
      .desk = desk,
      .laps = {.read_ns = now, .random = hpcr_scatter(now, 63) | 1},
  };
  return true;
}

/* The child shares the ledgers' memory with its parent. */
static void stop_in_child(void) {
  is_open = false;
  hpcr_this_thread = (hpcr_thread){.tick = HPCR_NO_TICK};
}

void hpcr_threads_open(void) {
  is_open = pthread_key_create(&desk_key, leave_desk) == 0 &&
            pthread_atfork(NULL, NULL, stop_in_child) == 0;
  if (!hpcr_thread_take_desk()) hpcr_books_note_loss();
}
