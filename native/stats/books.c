#include "stats/books.h"

#include <pthread.h>
#include <sys/mman.h>

#include "base/map.h"

hpcr_ledger *hpcr_ledgers[HPCR_MOST_LEDGERS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static hpcr_board *board;
static hpcr_profile_index *profile;
static hpcr_map peers;
static size_t peer_blocks;
static hpcr_peer *next_peer;
static hpcr_peer *end_of_peers;

void hpcr_books_note_loss(void) { profile->has_loss = true; }

static void *map_block(_Atomic uint64_t *offset, size_t bytes) {
  void *block = board
                    ? hpcr_board_block(board, offset, bytes)
                    : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block && block != MAP_FAILED) return block;
  hpcr_books_note_loss();
  return NULL;
}

hpcr_ledger *hpcr_books_ledger(size_t number) {
  pthread_mutex_lock(&lock);
  if (!hpcr_ledgers[number])
    hpcr_ledgers[number] = map_block(&profile->ledgers[number], sizeof(hpcr_ledger));
  pthread_mutex_unlock(&lock);
  return hpcr_ledgers[number];
}

static uint64_t key_of(uint32_t writer, int rank) {
  return (uint64_t)writer << 32 | (uint32_t)rank;
}

static void remember(hpcr_peer *peer) {
  /* If this fails the peer gets a second entry, and the keeper adds them up. */
  hpcr_map_put(&peers, key_of(peer->writer, peer->rank), (hpcr_map_value){.pointer = peer});
}

static bool add_peer_block(void) {
  if (peer_blocks == HPCR_MOST_PEER_BLOCKS || profile->has_loss) return false;
  const size_t bytes = hpcr_peer_block_bytes(peer_blocks);
  hpcr_peer *block = map_block(&profile->peer_blocks[peer_blocks], bytes);
  if (!block) return false;
  peer_blocks++;
  end_of_peers = block + bytes / sizeof *block;
  for (next_peer = block; next_peer < end_of_peers && next_peer->writer; next_peer++)
    remember(next_peer);
  return true;
}

hpcr_peer *hpcr_books_peer(uint32_t writer, int rank) {
  hpcr_map_value found = {0};
  pthread_mutex_lock(&lock);
  while (!hpcr_map_get(&peers, key_of(writer, rank), &found) && next_peer == end_of_peers &&
         add_peer_block()) {
  }
  if (!found.pointer && next_peer < end_of_peers) {
    *next_peer = (hpcr_peer){.rank = rank, .writer = writer};
    remember(next_peer);
    found.pointer = next_peer++;
  }
  pthread_mutex_unlock(&lock);
  return found.pointer;
}

void hpcr_books_open(hpcr_board *host_board, hpcr_profile_index *index) {
  board = host_board;
  profile = index;
  /* Now, since the program may use up its descriptors. */
  add_peer_block();
  /* An earlier program's threads are gone. */
  for (size_t number = 0; number < HPCR_MOST_LEDGERS && index->ledgers[number]; number++) {
    hpcr_ledger *ledger = hpcr_books_ledger(number);
    if (ledger) ledger->position = (hpcr_position){0};
  }
}
