/* hpcr-job RANKS STDIN_FD LAUNCHER [ARGS...]
 *
 * The parent of the launcher. It owns the board, ends the job when told to, when hpcrun goes, or
 * when the launcher overlooks a failure, and finally writes the board as JSON to descriptor 3.
 * Unless STDIN_FD is 0, the job's input moves there for hpcr-rank, and the launcher gets none. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "rank/cleanup.h"
#include "rank/report.h"
#include "rank/status.h"

enum { RANKS = 1, STDIN_FD, LAUNCHER };
enum { REPORT_FD = 3 };
static const uint64_t CHECK_EVERY = 200 * HPCR_MILLISECOND;
/* How long the launcher gets to act on a failure, and then to clean up after SIGTERM. */
static const uint64_t PATIENCE = 3 * HPCR_SECOND;

typedef struct {
  hpcr_board *board;
  pid_t launcher;
  uint64_t doomed_ns;
  uint64_t stopped_ns;
} job;

/* In its own session, the launcher hears of Ctrl-C once, from us. A second signal would make it
 * skip its clean-up. */
static pid_t start_launcher(char **command, int stdin_fd, const sigset_t *mask) {
  const pid_t child = fork();
  if (child != 0) return child;
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (stdin_fd != STDIN_FILENO) {
    dup2(STDIN_FILENO, stdin_fd);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  sigprocmask(SIG_SETMASK, mask, NULL);
  execv(command[0], command);
  fprintf(stderr, "hpcrun: cannot start %s: %s\n", command[0], strerror(errno));
  _exit(127);
}

/* A rank has failed before MPI_Finalize, or has left while another waits for it in MPI_Init. */
static bool is_doomed(const hpcr_board *board) {
  bool one_left_early = false;
  bool one_in_init = false;
  for (int rank = 0; rank < board->ranks; rank++) {
    const hpcr_entry *entry = &board->entries[rank];
    if (entry->aborted_ns) return true;
    if (!entry->ended_ns) {
      one_in_init |= entry->phase == HPCR_IN_INIT;
    } else if (entry->phase != HPCR_FINALIZED) {
      if (hpcr_entry_status(entry) != 0) return true;
      one_left_early = true;
    }
  }
  return one_left_early && one_in_init;
}

static void stop(job *running) {
  if (running->stopped_ns) return;
  running->stopped_ns = hpcr_now_ns();
  kill(running->launcher, SIGTERM);
}

static void signal_ranks(const hpcr_board *board, int number) {
  for (int rank = 0; rank < board->ranks; rank++) {
    const hpcr_entry *entry = &board->entries[rank];
    /* Launchers make each rank the leader of a process group. */
    if (entry->pid > 1 && !entry->ended_ns) kill(-entry->pid, number);
  }
}

/* A signal to the process group comes directly and again from hpcrun, so only the second is passed
 * on. */
static void handle(job *running, int number, pid_t sender) {
  if (number == SIGTERM || number == SIGINT || number == SIGQUIT) {
    stop(running);
  } else if ((number == SIGUSR1 || number == SIGUSR2) && sender == getppid()) {
    signal_ranks(running->board, number);
  } else if (number == SIGTSTP) {
    signal_ranks(running->board, SIGSTOP);
    raise(SIGSTOP);
    signal_ranks(running->board, SIGCONT);
  }
}

static void enforce_deadlines(job *running) {
  const uint64_t now = hpcr_now_ns();
  if (!is_doomed(running->board)) {
    running->doomed_ns = 0;
  } else if (!running->doomed_ns) {
    running->doomed_ns = now;
  } else if (now > running->doomed_ns + PATIENCE) {
    stop(running);
  }
  if (running->stopped_ns && now > running->stopped_ns + PATIENCE) kill(running->launcher, SIGKILL);
}

static int supervise(job *running, const sigset_t *signals) {
  const struct timespec interval = hpcr_duration(CHECK_EVERY);
  for (;;) {
    siginfo_t details = {0};
    const int number = sigtimedwait(signals, &details, &interval);
    handle(running, number, details.si_pid);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == running->launcher) return hpcr_shell_status(status);
    }
    enforce_deadlines(running);
  }
}

int main(int argc, char **argv) {
  FILE *report = argc > LAUNCHER ? fdopen(REPORT_FD, "w") : NULL;
  if (!report) {
    fputs("hpcr-job is started by hpcrun; use `hpcrun run PROGRAM`\n", stderr);
    return 2;
  }
  fcntl(REPORT_FD, F_SETFD, FD_CLOEXEC);
  sigset_t all;
  sigset_t original;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &original);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  const time_t begun = time(NULL);
  job running = {.board = hpcr_board_create((int)strtol(argv[RANKS], NULL, 10))};
  if (running.board)
    running.launcher =
        start_launcher(argv + LAUNCHER, (int)strtol(argv[STDIN_FD], NULL, 10), &original);
  if (!running.board || running.launcher < 0) {
    fprintf(stderr, "hpcrun: cannot %s: %s\n",
            running.board ? "start the launcher" : "allocate the job's counters", strerror(errno));
    return 2;
  }
  const int status = supervise(&running, &all);
  /* What a successful job left running, such as a daemon, it left on purpose. */
  if (status != 0 || running.stopped_ns || is_doomed(running.board)) {
    hpcr_kill_descendants();
    hpcr_remove_mpi_files(begun);
  }
  hpcr_write_report(report, running.board, status, running.stopped_ns);
  return fclose(report) == 0 ? 0 : 2;
}
