#include "host/tuned.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char FILE_VARIABLE[] = "OMPI_MCA_coll_tuned_dynamic_rules_filename";
static const char SWITCH_VARIABLE[] = "OMPI_MCA_coll_tuned_use_dynamic_rules";
static int rules_fd = -1;

void hpcr_tuned_offer_rules(void) {
  const char *rules = getenv("HPCR_TUNED_RULES");
  if (!rules || !*rules || getenv(FILE_VARIABLE) || getenv(SWITCH_VARIABLE)) return;
  rules_fd = memfd_create("hpcr-tuned", MFD_CLOEXEC);
  /* A rank without the rules would run another algorithm than its peers, and hang. */
  if (rules_fd < 0 || dprintf(rules_fd, "%s\n", rules) < 0) {
    perror("hpcrun: cannot pass the tuned= rules of coll.rules to Open MPI");
    _exit(1);
  }
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", rules_fd);
  setenv(FILE_VARIABLE, path, 1);
  setenv(SWITCH_VARIABLE, "1", 1);
}

void hpcr_tuned_withdraw_rules(void) {
  if (rules_fd < 0) return;
  close(rules_fd);
  unsetenv(FILE_VARIABLE);
  unsetenv(SWITCH_VARIABLE);
}
