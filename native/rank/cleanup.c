#include "rank/cleanup.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

static int kill_children(void) {
  DIR *processes = opendir("/proc");
  if (!processes) return 0;
  int killed = 0;
  for (const struct dirent *file = readdir(processes); file; file = readdir(processes)) {
    const pid_t pid = (pid_t)strtol(file->d_name, NULL, 10);
    if (pid > 0 && hpcr_process_parent(pid) == getpid() && kill(pid, SIGKILL) == 0) killed++;
  }
  closedir(processes);
  return killed;
}

void hpcr_kill_descendants(void) {
  for (int killed = kill_children(); killed > 0; killed = kill_children()) {
    while (killed-- > 0) wait(NULL);
  }
}

/* The kernel grants a write lease only on a file that nobody else has open, and a mapping counts.
 */
static void remove_if_abandoned(const char *path, time_t begun) {
  struct stat status;
  if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
      status.st_ctime < begun)
    return;
  const int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0) return;
  if (fcntl(fd, F_SETLEASE, F_WRLCK) == 0) unlink(path);
  close(fd);
}

void hpcr_remove_mpi_files(time_t begun) {
  glob_t files;
  if (glob("/dev/shm/{mpich_sh,vader_segment.,sm_segment.}*", GLOB_BRACE | GLOB_NOSORT, NULL,
           &files) != 0)
    return;
  for (size_t i = 0; i < files.gl_pathc; i++) remove_if_abandoned(files.gl_pathv[i], begun);
  globfree(&files);
}
