/* hpcr-rank RANK_VARIABLE LIBRARY STDIN_FD PROGRAM [ARGS...]
 *
 * The parent of one rank: starts the program with the library preloaded, notes on the board how it
 * ended, and ends it if the launcher goes. Every argument is percent-encoded, and a lone % is the
 * empty string, because launchers give meaning to some words. LIBRARY and STDIN_FD may be empty. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/settings.h"
#include "rank/status.h"
#include "shm/segment.h"
#include "stats/board.h"

enum { RANK_VARIABLE = 1, LIBRARY, STDIN_FD, PROGRAM };

static void decode(char *word) {
  char *to = word;
  for (const char *from = word; *from; from++) {
    if (*from != '%') {
      *to++ = *from;
    } else if (from[1] && from[2]) {
      *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
      from += 2;
    }
  }
  *to = '\0';
}

/* Variables meant for the ranks come encoded under a prefix, so that they do not act on the
 * launcher. */
static void set_exported_variables(void) {
  static const char prefix[] = "HPCR_EXPORT_";
  for (size_t i = 0; environ[i];) {
    char *prefixed = strncmp(environ[i], prefix, strlen(prefix)) == 0 ? strdup(environ[i]) : NULL;
    char *equals = prefixed ? strchr(prefixed, '=') : NULL;
    if (equals) {
      *equals = '\0';
      decode(equals + 1);
      unsetenv(prefixed);
      setenv(prefixed + strlen(prefix), equals + 1, 1);
    } else {
      i++;
    }
    free(prefixed);
  }
}

static void join_into(const char *variable, const char *first, const char *second) {
  char *value = NULL;
  const bool both = first && *first && second && *second;
  if (asprintf(&value, "%s%s%s", first ? first : "", both ? ":" : "", second ? second : "") < 0)
    return;
  setenv(variable, value, 1);
  free(value);
}

static void set_preload(const char *library) {
  char path[HPCR_SEGMENT_PATH_BYTES];
  /* LD_PRELOAD has no quoting, so such a path is replaced by one through our descriptor. */
  if (strpbrk(library, " :$")) {
    hpcr_segment_path(path, getpid(), open(library, O_RDONLY | O_CLOEXEC));
    library = path;
  }
  /* Last, so that a preloaded profiler still sees the program's calls. */
  join_into("LD_PRELOAD", getenv("LD_PRELOAD"), library);
  /* A program built with AddressSanitizer otherwise refuses to start under any preload. */
  join_into("ASAN_OPTIONS", "verify_asan_link_order=0", getenv("ASAN_OPTIONS"));
}

/* MPICH's launcher leaves the other ranks' input open for ever, and gives up on a rank 0 that reads
 * slowly. So the job's input comes around it, on an inherited descriptor. */
static void set_stdin(long rank, const char *inherited) {
  const int job_input = *inherited ? (int)strtol(inherited, NULL, 10) : -1;
  const int input = rank == 0 ? job_input : open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (input >= 0) dup2(input, STDIN_FILENO);
  if (job_input >= 0) close(job_input);
}

static pid_t start(char **command, hpcr_entry *entry, const sigset_t *mask) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child > 0) return child;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(command[0], command);
  }
  const char *hint = errno == ENOENT ? " (is the interpreter on its first line installed?)" : "";
  snprintf(entry->refusal, sizeof entry->refusal, "cannot start %s: %s%s", command[0],
           strerror(errno), hint);
  _exit(127);
}

/* Launchers signal the whole process group, so nothing is passed on: the child would get it twice.
 */
static int wait_for(pid_t child, pid_t launcher, hpcr_entry *entry, const sigset_t *signals) {
  int status = 0;
  for (;;) {
    /* The death signal also comes when the launcher's thread that forked us ends. */
    if (getppid() != launcher) {
      entry->told_to_stop = true;
      kill(child, SIGKILL);
    }
    const int number = sigwaitinfo(signals, NULL);
    if (number == SIGTERM || number == SIGINT || number == SIGHUP) entry->told_to_stop = true;
    if (number == SIGCHLD && waitpid(child, &status, WNOHANG) == child) return status;
  }
}

int main(int argc, char **argv) {
  if (argc <= PROGRAM) {
    fputs("hpcr-rank is started by hpcrun; use `hpcrun run PROGRAM`\n", stderr);
    return 2;
  }
  for (int i = 1; i < argc; i++) decode(argv[i]);
  const long rank = hpcr_env_integer(argv[RANK_VARIABLE], -1);
  hpcr_board *board = hpcr_board_attach();
  if (!board || rank < 0 || rank >= board->ranks) {
    fprintf(stderr, "hpcr-rank: cannot find this rank's entry (%s is %ld, the board is %s)\n",
            argv[RANK_VARIABLE], rank, board ? "open" : "out of reach");
    return 2;
  }
  hpcr_entry *entry = &board->entries[rank];
  setenv(HPCR_ENTRY_VARIABLE, getenv(argv[RANK_VARIABLE]), 1);
  set_exported_variables();
  if (*argv[LIBRARY]) set_preload(argv[LIBRARY]);
  set_stdin(rank, argv[STDIN_FD]);

  sigset_t all;
  sigset_t original;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &original);
  signal(SIGCHLD, SIG_DFL);
  const pid_t launcher = getppid();
  prctl(PR_SET_PDEATHSIG, SIGUSR2);
  entry->pid = getpid();
  entry->wait_status = wait_for(start(argv + PROGRAM, entry, &original), launcher, entry, &all);
  entry->ended_ns = hpcr_now_ns();
  return hpcr_entry_status(entry);
}
