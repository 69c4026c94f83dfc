/* The job's board: shared memory that hpcr-job owns, with one entry for each rank of the host.
 * hpcr-rank and the library write to it as things happen, so it is true however a rank ends. */
#ifndef HPCR_STATS_BOARD_H
#define HPCR_STATS_BOARD_H

#include <stdbool.h>
#include <stddef.h>

#include "stats/counters.h"

/* hpcr-job sets the first for hpcr-rank, which sets the second for the library. */
#define HPCR_BOARD_VARIABLE "HPCR_BOARD"
#define HPCR_ENTRY_VARIABLE "HPCR_BOARD_ENTRY"

typedef enum { HPCR_BEFORE_MPI, HPCR_IN_INIT, HPCR_IN_MPI, HPCR_FINALIZED } hpcr_phase;

/* A time is 0 until the event, and is stored after the fields that describe the event. */
typedef struct {
  /* Written by hpcr-rank. */
  _Alignas(128) _Atomic int pid;
  _Atomic bool told_to_stop; /* the launcher signalled this rank before it ended */
  int wait_status;
  _Atomic uint64_t ended_ns;

  /* Written by the library. */
  _Atomic hpcr_phase phase;
  _Atomic unsigned inits; /* a script may run several MPI programs in turn */
  int world_size;
  int abort_code;
  _Atomic uint64_t aborted_ns;
  _Atomic uint64_t mpi_ns; /* from MPI_Init to MPI_Finalize */
  char simd[16];

  char refusal[768]; /* why either of them did not let the program run */
  _Alignas(128) hpcr_counters counters;
} hpcr_entry;

typedef struct {
  uint64_t magic;
  int ranks;
  _Atomic unsigned full_inits; /* how many inits all ranks attended; see hpcr_board_roll_call */
  hpcr_entry entries[];
} hpcr_board;

/* Also names the board in the environment. NULL with errno set on failure. */
hpcr_board *hpcr_board_create(int ranks);

/* The board that the environment names, or NULL. */
hpcr_board *hpcr_board_attach(void);

/* After MPI_Init: whether every rank entered it through the library. All get the same answer. */
bool hpcr_board_roll_call(hpcr_board *board, const hpcr_entry *own);

#endif
