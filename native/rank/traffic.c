#include "rank/traffic.h"

#include <inttypes.h>
#include <stdlib.h>

#include "rank/ledgers.h"

/* Pairs grow with the square of the ranks, so a very large job lists each rank's heaviest. */
enum { MOST_PAIRS = 1 << 20, FEWEST_PEERS = 32 };

static uint64_t bytes_of(const hpcr_peer *peer) { return peer->sent.bytes + peer->fetched.bytes; }

static int by_rank(const void *a, const void *b) {
  const int32_t first = ((const hpcr_peer *)a)->rank;
  const int32_t second = ((const hpcr_peer *)b)->rank;
  return (first > second) - (first < second);
}

static int heaviest_first(const void *a, const void *b) {
  return (bytes_of(a) < bytes_of(b)) - (bytes_of(a) > bytes_of(b));
}

static void absorb(hpcr_peer *sum, const hpcr_peer *part) {
  sum->sent.messages += part->sent.messages;
  sum->sent.bytes += part->sent.bytes;
  sum->fetched.messages += part->fetched.messages;
  sum->fetched.bytes += part->fetched.bytes;
}

/* NULL if memory ran out. */
static hpcr_peer *read_peers(int board_fd, const hpcr_entry *entry, size_t *count) {
  hpcr_peer *peers = malloc(sizeof *peers);
  for (size_t block = 0; peers && block < HPCR_MOST_PEER_BLOCKS; block++) {
    const uint64_t offset = entry->profile.peer_blocks[block];
    const size_t added = hpcr_peer_block_bytes(block) / sizeof *peers;
    if (!offset) break;
    hpcr_peer *more = realloc(peers, (*count + added) * sizeof *peers);
    if (!more) free(peers);
    peers = more;
    if (!peers || !hpcr_read_block(board_fd, offset, peers + *count, added * sizeof *peers)) break;
    *count += added;
  }
  return peers;
}

/* Leaves one entry for each rank that had traffic, and returns how many. */
static size_t merge_threads(hpcr_peer *peers, size_t count) {
  size_t kept = 0;
  qsort(peers, count, sizeof *peers, by_rank);
  for (size_t i = 0; i < count; i++) {
    if (!peers[i].sent.messages && !peers[i].fetched.messages) continue;
    if (kept > 0 && peers[kept - 1].rank == peers[i].rank) {
      absorb(&peers[kept - 1], &peers[i]);
    } else {
      peers[kept++] = peers[i];
    }
  }
  return kept;
}

static void write_flows(FILE *message, bool fetched, const hpcr_peer *peers, size_t count,
                        int job_ranks) {
  const char *separator = "";
  fprintf(message, ",\"%s\":[", fetched ? "fetched" : "sent");
  for (size_t i = 0; i < count; i++) {
    const hpcr_flow *flow = fetched ? &peers[i].fetched : &peers[i].sent;
    const int rank = peers[i].rank >= 0 && peers[i].rank < job_ranks ? peers[i].rank : -1;
    if (!flow->messages) continue;
    fprintf(message, "%s[%d,%" PRIu64 ",%" PRIu64 "]", separator, rank, flow->messages,
            flow->bytes);
    separator = ",";
  }
  fputc(']', message);
}

bool hpcr_write_traffic(FILE *message, int board_fd, const hpcr_entry *entry, int job_ranks) {
  size_t count = 0;
  hpcr_peer *peers = read_peers(board_fd, entry, &count);
  count = peers ? merge_threads(peers, count) : 0;
  const size_t most = hpcr_max(FEWEST_PEERS, MOST_PAIRS / (size_t)job_ranks);
  if (count > most) {
    qsort(peers, count, sizeof *peers, heaviest_first);
    peers[most].rank = HPCR_OUTSIDER;
    for (; count > most + 1; count--) absorb(&peers[most], &peers[count - 1]);
  }
  write_flows(message, false, peers, count, job_ranks);
  write_flows(message, true, peers, count, job_ranks);
  const bool was_read = peers != NULL;
  free(peers);
  return was_read;
}
