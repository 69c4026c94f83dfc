/* How a rank finds its host's keeper, which need not be its ancestor: a socket in the abstract
 * namespace, so that there is no file to leave behind. Each side insists on its own user. */
#ifndef HPCR_RANK_DOOR_H
#define HPCR_RANK_DOOR_H

#include <stdbool.h>
#include <sys/types.h>

/* Set for every process below hpcr-rank, to the job's name. */
#define HPCR_JOB_VARIABLE "HPCR_JOB"

enum { HPCR_STREAMS = 3 };

typedef struct {
  int board_fd; /* in the keeper */
  int entry;
  int streams[HPCR_STREAMS]; /* stdin, stdout and stderr; -1 where the launcher carries one */
} hpcr_welcome;

/* -1 with EADDRINUSE if the job has a keeper on this host already, under another host name. */
int hpcr_door_open(const char *job);

/* The connection to the next rank, or -1. */
int hpcr_door_accept(int door, pid_t *rank);

void hpcr_door_welcome(int connection, hpcr_welcome welcome);

bool hpcr_door_knock(const char *job, pid_t *keeper, hpcr_welcome *welcome);

#endif
