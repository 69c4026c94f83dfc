/* Messages within a node that leave the writer free to run ahead, for the collectives with a root.
 *
 * All ranks count the same tickets, one for each chunk of each call. At a ticket a rank may post
 * one chunk in its own queue, for a range of readers. It uses the slot and the room again only once
 * they have all released that ticket. */
#ifndef HPCR_SHM_QUEUE_H
#define HPCR_SHM_QUEUE_H

#include <string.h>

#include "shm/exchange.h"

enum { HPCR_QUEUE_SLOTS = 64 };
#define HPCR_QUEUE_BYTES (256 * HPCR_KIB)

/* A note is the purpose above one byte: the size of a message that lies in the slot's payload, or
 * this. */
enum { HPCR_CHUNK_IS_OUTSIDE = UINT8_MAX };
typedef struct {
  size_t message_bytes;
  size_t offset;
} hpcr_chunk_place;

/* In shared memory, one for each rank. */
typedef struct {
  _Alignas(128) _Atomic uint64_t released; /* a ticket, as a flag */
  _Alignas(128) hpcr_line slots[HPCR_QUEUE_SLOTS];
} hpcr_queue_head;

typedef struct {
  uint64_t ticket;
  size_t position;
  int first_reader;
  int last_reader;
} hpcr_posted;

typedef struct {
  const hpcr_exchange *exchange;
  hpcr_queue_head *heads;
  char *rooms; /* rank 0's HPCR_QUEUE_BYTES */
  size_t room_stride;
  uint64_t ticket;
  uint8_t purpose; /* of the current call, by which ranks that are out of step find out */

  /* This rank's posts that may be unread, oldest first. Positions in its room only grow. */
  size_t position;
  unsigned oldest;
  unsigned newest;
  uint64_t *known_released; /* for each rank */
  hpcr_posted posted[HPCR_QUEUE_SLOTS];
} hpcr_queue;

HPCR_COLD _Noreturn void hpcr_queue_fail(const hpcr_queue *queue, int writer);

/* Has the kernel map a rank's room now, so that page faults do not spoil a timing. */
void hpcr_queue_touch(const hpcr_queue *queue, int writer);

/* Waits for the readers of old posts until the slot, and the room up to `end`, are free. */
void hpcr_queue_reclaim(hpcr_queue *queue, size_t end);

static inline hpcr_line *hpcr_queue_slot(const hpcr_queue *queue, int writer) {
  return &queue->heads[writer].slots[queue->ticket % HPCR_QUEUE_SLOTS];
}

static inline char *hpcr_queue_room(const hpcr_queue *queue, int writer) {
  return queue->rooms + (size_t)writer * queue->room_stride;
}

static inline bool hpcr_queue_is_blocked(const hpcr_queue *queue, size_t end) {
  const hpcr_posted *oldest = &queue->posted[queue->oldest % HPCR_QUEUE_SLOTS];
  return queue->oldest != queue->newest && (queue->ticket - oldest->ticket >= HPCR_QUEUE_SLOTS ||
                                            end - oldest->position > HPCR_QUEUE_BYTES);
}

/* Where to write this ticket's chunk of a message. The range of readers may include this rank. */
HPCR_INLINE char *hpcr_queue_claim(hpcr_queue *queue, size_t message_bytes, size_t chunk_bytes,
                                   int first_reader, int last_reader) {
  const int rank = queue->exchange->rank;
  const size_t room =
      message_bytes <= HPCR_PAYLOAD_BYTES ? 0 : hpcr_align_up(chunk_bytes, HPCR_CACHE_LINE);
  size_t position = queue->position;
  if (position % HPCR_QUEUE_BYTES + room > HPCR_QUEUE_BYTES)
    position = hpcr_align_up(position, HPCR_QUEUE_BYTES);
  if (hpcr_queue_is_blocked(queue, position + room)) hpcr_queue_reclaim(queue, position + room);
  queue->posted[queue->newest++ % HPCR_QUEUE_SLOTS] =
      (hpcr_posted){queue->ticket, position, first_reader, last_reader};
  queue->position = position + room;
  return room ? hpcr_queue_room(queue, rank) + position % HPCR_QUEUE_BYTES
              : (char *)hpcr_queue_slot(queue, rank)->payload;
}

/* Releases what was written at `chunk` to its readers. */
HPCR_INLINE void hpcr_queue_post(hpcr_queue *queue, size_t message_bytes, const char *chunk) {
  const int rank = queue->exchange->rank;
  hpcr_line *slot = hpcr_queue_slot(queue, rank);
  uint64_t note = message_bytes;
  if (message_bytes > HPCR_PAYLOAD_BYTES) {
    const hpcr_chunk_place place = {message_bytes, (size_t)(chunk - hpcr_queue_room(queue, rank))};
    memcpy(slot->payload, &place, sizeof place);
    note = HPCR_CHUNK_IS_OUTSIDE;
  }
  atomic_store_explicit(&slot->flag,
                        queue->ticket << HPCR_NOTE_BITS | (uint64_t)queue->purpose << 8 | note,
                        memory_order_release);

  if (queue->exchange->crowded) hpcr_wake_sleepers(queue->exchange);
}

/* Waits for the writer's chunk at this ticket, and tells the size that it gave its message. */
HPCR_INLINE const char *hpcr_queue_take(const hpcr_queue *queue, int writer,
                                        size_t *message_bytes) {
  const hpcr_line *slot = hpcr_queue_slot(queue, writer);
  const uint64_t flag = hpcr_await_flag(queue->exchange, writer, &slot->flag, queue->ticket);
  if (HPCR_UNLIKELY((uint8_t)(flag >> 8) != queue->purpose)) hpcr_queue_fail(queue, writer);
  *message_bytes = (uint8_t)flag;
  if (*message_bytes != HPCR_CHUNK_IS_OUTSIDE) return (const char *)slot->payload;
  hpcr_chunk_place place;
  memcpy(&place, slot->payload, sizeof place);
  *message_bytes = place.message_bytes;
  return hpcr_queue_room(queue, writer) + place.offset;
}

/* This rank has read all that it will of this ticket. */
HPCR_INLINE void hpcr_queue_release(const hpcr_queue *queue) {
  atomic_store_explicit(&queue->heads[queue->exchange->rank].released,
                        queue->ticket << HPCR_NOTE_BITS, memory_order_release);
  if (queue->exchange->crowded) hpcr_wake_sleepers(queue->exchange);
}

#endif
