#include "test/differential/failure.h"

#include <mpi.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"

enum { HUNG_AFTER_SECONDS = 30 };

static int rank;
static int size;
static unsigned long current_seed;
static unsigned long current_case;
static const char *current_step = "starting";
static const note *current_call;
static struct sigaction earlier[NSIG];

void note_add(note *to, const char *format, ...) {
  const size_t used = strlen(to->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
  va_end(arguments);
}

static void explain(const char *what) {
  note settings = {""};
  for (char **entry = environ; *entry; entry++) {
    if (strncmp(*entry, "HPCR_COLL_", 10) == 0) note_add(&settings, " %s", *entry);
  }
  const char *rules = getenv("HPCR_RULES");
  /* Not dprintf, which allocates: the heap may be what broke. */
  static char report[8192];
  snprintf(report, sizeof report,
           "rank %d, %s: %s\n  %s\n"
           "  again: mpiexec -n %d env%s HPCR_RULES='%s' differential_test %lu 1 %lu\n"
           "  with the cases before it: differential_test %lu %lu\n",
           rank, current_step, what, current_call ? current_call->text : "", size, settings.text,
           rules ? rules : "", current_seed, current_case, current_seed, current_case + 1);
  fputs(report, stderr);
}

void fail(const char *format, ...) {
  note what;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(what.text, sizeof what.text, format, arguments);
  va_end(arguments);
  explain(what.text);
  _exit(1);
}

static void on_signal(int number) {
  explain(number == SIGALRM ? "hung" : strsignal(number));
  sigaction(number, &earlier[number], NULL);
  if (number != SIGALRM) return;
  /* The other ranks are about to say where they are. */
  sleep(2);
  _exit(1);
}

void failure_watch(void) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
  for (size_t i = 0; i < HPCR_LENGTH(signals); i++)
    sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, &earlier[signals[i]]);
}

void failure_enter_case(unsigned long seed, unsigned long number) {
  current_seed = seed;
  current_case = number;
  alarm(HUNG_AFTER_SECONDS);
}

void failure_enter_step(const char *step, const note *call) {
  current_step = step;
  current_call = call;
}
