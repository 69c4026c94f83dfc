#include "stats/board.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "shm/segment.h"

static const uint64_t MAGIC = UINT64_C(0x68706372626f6100) + sizeof(hpcr_entry);

static size_t board_bytes(int ranks) {
  return sizeof(hpcr_board) + (size_t)ranks * sizeof(hpcr_entry);
}

hpcr_board *hpcr_board_create(int ranks, int *fd) {
  size_t bytes = board_bytes(ranks);
  *fd = hpcr_segment_create("hpcr-board", bytes);
  if (*fd < 0) return NULL;
  hpcr_board *board =
      hpcr_segment_reserve(*fd, 0, board_bytes(0)) ? hpcr_segment_map(*fd, &bytes) : NULL;
  if (!board) {
    close(*fd);
    return NULL;
  }
  board->magic = MAGIC;
  board->ranks = ranks;
  board->keeper = getpid();
  return board;
}

bool hpcr_board_reserve(int fd, int entry) {
  struct stat status;
  return fstat(fd, &status) == 0 && board_bytes(entry) < (size_t)status.st_size &&
         hpcr_segment_reserve(fd, board_bytes(entry), sizeof(hpcr_entry));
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

/* SIGURG harms no process that has since been given the keeper's pid. */
void hpcr_board_announce(const hpcr_board *board) {
  if (board && board->keeper > 0) kill(board->keeper, SIGURG);
}

bool hpcr_board_roll_call(const hpcr_board *board, const hpcr_entry *own) {
  while (board->full_inits < own->inits && !board->someone_absent &&
         hpcr_process_lives(board->keeper)) {
    hpcr_sleep(HPCR_MILLISECOND);
  }
  return board->full_inits >= own->inits;
}

void hpcr_board_close_roll(hpcr_board *board, unsigned init) {
  if (init) {
    board->full_inits = init;
  } else {
    board->someone_absent = true;
  }
}
