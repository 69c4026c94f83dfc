#include "shm/queue.h"

#include "host/host.h"

static void await_readers(hpcr_queue *queue, const hpcr_posted *post) {
  for (int reader = post->first_reader; reader <= post->last_reader; reader++) {
    uint64_t *known = &queue->known_released[reader];
    if (reader != queue->exchange->rank && !hpcr_flag_has_reached(*known, post->ticket))
      *known =
          hpcr_await_flag(queue->exchange, reader, &queue->heads[reader].released, post->ticket);
  }
}

void hpcr_queue_reclaim(hpcr_queue *queue, size_t end) {
  for (; hpcr_queue_is_blocked(queue, end); queue->oldest++)
    await_readers(queue, &queue->posted[queue->oldest % HPCR_QUEUE_SLOTS]);
}

void hpcr_queue_touch(const hpcr_queue *queue, int writer) {
  const volatile char *room = hpcr_queue_room(queue, writer);
  for (size_t at = 0; at < HPCR_QUEUE_BYTES; at += 4 * HPCR_KIB) (void)room[at];
}

void hpcr_queue_fail(const hpcr_queue *queue, int writer) {
  const hpcr_member *members = queue->exchange->members;
  hpcr_host_fail(
      "ranks %d and %d are in different collectives: they call them in different orders, or one "
      "has skipped a call after an error",
      members[queue->exchange->rank].world_rank, members[writer].world_rank);
}
