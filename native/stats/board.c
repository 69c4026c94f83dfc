#include "stats/board.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/clock.h"
#include "base/process.h"
#include "shm/segment.h"

static const uint64_t MAGIC = UINT64_C(0x68706372626f6100) + sizeof(hpcr_entry);

/* The program may change its environment, and close descriptors that it does not know. */
static char attached_path[HPCR_SEGMENT_PATH_BYTES];

static size_t in_whole_pages(size_t bytes) {
  return hpcr_align_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
}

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
  board->file_bytes = in_whole_pages(bytes);
  return board;
}

bool hpcr_board_reserve(int fd, int entry) {
  return hpcr_segment_reserve(fd, board_bytes(entry), sizeof(hpcr_entry));
}

hpcr_board *hpcr_board_attach(void) {
  const char *path = getenv(HPCR_BOARD_VARIABLE);
  int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (fd < 0) return NULL;
  snprintf(attached_path, sizeof attached_path, "%s", path);
  size_t bytes = 0;
  hpcr_board *board = hpcr_segment_map(fd, &bytes);
  close(fd);
  if (!board || (board->magic == MAGIC && bytes >= board_bytes(board->ranks))) return board;
  munmap(board, bytes);
  return NULL;
}

void *hpcr_board_block(hpcr_board *board, _Atomic uint64_t *offset, size_t bytes) {
  const int fd = open(attached_path, O_RDWR | O_CLOEXEC);
  if (fd < 0) return NULL;
  if (!*offset) {
    const uint64_t fresh = atomic_fetch_add(&board->file_bytes, in_whole_pages(bytes));
    if (hpcr_segment_reserve(fd, fresh, in_whole_pages(bytes))) *offset = fresh;
  }
  /* A page fault would be booked to the call that it falls in. */
  void *block = *offset ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd,
                               (off_t)*offset)
                        : MAP_FAILED;
  close(fd);
  return block == MAP_FAILED ? NULL : block;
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
