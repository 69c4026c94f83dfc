/* Reading the kernel's small text files. */
#ifndef HPCR_BASE_FILE_H
#define HPCR_BASE_FILE_H

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* Reads up to `capacity - 1` bytes as a string, which is empty on failure. */
static inline bool hpcr_read_text(const char *path, char *text, size_t capacity) {
  text[0] = '\0';
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  ssize_t length = read(fd, text, capacity - 1);
  close(fd);
  if (length <= 0) return false;
  text[length] = '\0';
  return true;
}

#endif
