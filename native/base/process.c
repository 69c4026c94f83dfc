#include "base/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"

/* FNV-1a. */
static uint64_t hash_text(uint64_t hash, const char *text) {
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
  return hash;
}

uint64_t hpcr_host_identity(void) {
  char name[256] = "";
  char boot[64];
  gethostname(name, sizeof name - 1);
  hpcr_read_text("/proc/sys/kernel/random/boot_id", boot, sizeof boot);
  return hash_text(hash_text(UINT64_C(0xcbf29ce484222325), name), boot);
}

uint64_t hpcr_pid_namespace(void) {
  struct stat status;
  return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

uint64_t hpcr_nonce(void) {
  char uuid[64];
  hpcr_read_text("/proc/sys/kernel/random/uuid", uuid, sizeof uuid);
  return hash_text(hpcr_now_ns(), uuid);
}

enum { STAT_BYTES = 256 };

/* /proc/PID/stat reads "PID (NAME) STATE PARENT ...", and NAME may hold any character. */
static const char *stat_from_state(pid_t pid, char text[STAT_BYTES]) {
  char path[48];
  snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);
  if (!hpcr_read_text(path, text, STAT_BYTES)) return NULL;
  const char *name_end = strrchr(text, ')');
  return name_end && strlen(name_end) > 4 ? name_end + 2 : NULL;
}

bool hpcr_process_lives(pid_t pid) {
  if (kill(pid, 0) != 0 && errno == ESRCH) return false;
  char text[STAT_BYTES];
  const char *state = stat_from_state(pid, text);
  return !state || *state != 'Z';
}

pid_t hpcr_process_parent(pid_t pid) {
  char text[STAT_BYTES];
  const char *state = stat_from_state(pid, text);
  return state ? (pid_t)strtol(state + 1, NULL, 10) : 0;
}
