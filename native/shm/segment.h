/* Shared memory with no name: a memfd that peers open through /proc/PID/fd. Only the same user can
 * do that, /dev/shm is not needed, and nothing can be left behind however the processes end. */
#ifndef HPCR_SHM_SEGMENT_H
#define HPCR_SHM_SEGMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { HPCR_SEGMENT_PATH_BYTES = 48 };

/* Returns a descriptor, or -1 with errno set. `label` shows in /proc/PID/maps. */
int hpcr_segment_create(const char *label, size_t bytes);

void hpcr_segment_path(char path[HPCR_SEGMENT_PATH_BYTES], pid_t owner, int fd);

/* Commits pages now, on this process's NUMA node, so that a shortage is an error and no SIGBUS. */
bool hpcr_segment_reserve(int fd, size_t offset, size_t bytes);

/* Maps the whole segment and reports its size. NULL on failure. */
void *hpcr_segment_map(int fd, size_t *bytes);

#endif
