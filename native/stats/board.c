#include "stats/board.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "shm/segment.h"

static const uint64_t MAGIC = UINT64_C(0x68706372626f6100) + sizeof(hpcr_entry);
static const unsigned SOMEONE_ABSENT = UINT_MAX;

static size_t board_bytes(int ranks) {
  return sizeof(hpcr_board) + (size_t)ranks * sizeof(hpcr_entry);
}

hpcr_board *hpcr_board_create(int ranks) {
  size_t bytes = board_bytes(ranks);
  int fd = hpcr_segment_create("hpcr-board", bytes);
  if (fd < 0) return NULL;
  hpcr_board *board = hpcr_segment_reserve(fd, 0, bytes) ? hpcr_segment_map(fd, &bytes) : NULL;
  if (!board) {
    close(fd);
    return NULL;
  }
  board->magic = MAGIC;
  board->ranks = ranks;
  char path[HPCR_SEGMENT_PATH_BYTES];
  hpcr_segment_path(path, getpid(), fd);
  setenv(HPCR_BOARD_VARIABLE, path, 1);
  return board;
}

hpcr_board *hpcr_board_attach(void) {
  const char *path = getenv(HPCR_BOARD_VARIABLE);
  int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (fd < 0) return NULL;
  size_t bytes = 0;
  hpcr_board *board = hpcr_segment_map(fd, &bytes);
  close(fd);
  if (!board || (board->magic == MAGIC && bytes == board_bytes(board->ranks))) return board;
  munmap(board, bytes);
  return NULL;
}

static bool all_attend(const hpcr_board *board, unsigned init) {
  for (int rank = 0; rank < board->ranks; rank++) {
    if (board->entries[rank].inits != init) return false;
  }
  return true;
}

/* MPI_Init normally waits for all ranks, but need not, so latecomers get a moment. The first rank
 * to reach a verdict publishes it, and an absence is final for the job. */
bool hpcr_board_roll_call(hpcr_board *board, const hpcr_entry *own) {
  const unsigned init = own->inits;
  const uint64_t deadline = hpcr_now_ns() + HPCR_SECOND;
  const struct timespec pause = hpcr_duration(HPCR_MILLISECOND);
  unsigned undecided = init - 1;
  while (board->full_inits == undecided && !all_attend(board, init) && hpcr_now_ns() < deadline) {
    nanosleep(&pause, NULL);
  }
  unsigned verdict = all_attend(board, init) ? init : SOMEONE_ABSENT;
  atomic_compare_exchange_strong(&board->full_inits, &undecided, verdict);
  return board->full_inits == init;
}
