#include "shm/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* C libraries before glibc 2.27 know neither this nor memfd_create. */
#ifndef MFD_CLOEXEC
#define MFD_CLOEXEC 1U
#endif

/* Growing a file past `ulimit -f` raises SIGXFSZ, which would end the program. */
static bool within_file_limit(size_t bytes) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur) return true;
  errno = EFBIG;
  return false;
}

int hpcr_segment_create(const char *label, size_t bytes) {
  if (!within_file_limit(bytes)) return -1;
  int fd = (int)syscall(SYS_memfd_create, label, MFD_CLOEXEC);
  if (fd < 0) return -1;
  if (fchmod(fd, 0600) == 0 && ftruncate(fd, (off_t)bytes) == 0) return fd;
  close(fd);
  return -1;
}

void hpcr_segment_path(char path[HPCR_SEGMENT_PATH_BYTES], pid_t owner, int fd) {
  snprintf(path, HPCR_SEGMENT_PATH_BYTES, "/proc/%d/fd/%d", (int)owner, fd);
}

bool hpcr_segment_reserve(int fd, size_t offset, size_t bytes) {
  if (!within_file_limit(offset + bytes)) return false;
  do {
    errno = posix_fallocate(fd, (off_t)offset, (off_t)bytes);
  } while (errno == EINTR);
  return errno == 0;
}

void *hpcr_segment_map(int fd, size_t *bytes) {
  struct stat status;
  if (fstat(fd, &status) != 0) return NULL;
  *bytes = (size_t)status.st_size;
  void *base = mmap(NULL, *bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  return base == MAP_FAILED ? NULL : base;
}
