#include "base/cpu.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

#ifdef __x86_64__
bool hpcr_cpu_has_avx2(void) { return __builtin_cpu_supports("avx2"); }
bool hpcr_cpu_has_avx512(void) {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq");
}
#else
bool hpcr_cpu_has_avx2(void) { return false; }
bool hpcr_cpu_has_avx512(void) { return false; }
#endif

static void read_in(const char *folder, const char *name, char *text, size_t capacity) {
  char path[PATH_MAX + 32];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  hpcr_read_text(path, text, capacity);
}

/* cgroup v2 keeps "QUOTA PERIOD" in one file, v1 in two. "max" and -1 mean no quota. */
static double quota_of(const char *folder) {
  char text[64];
  char *rest = NULL;
  read_in(folder, "cpu.max", text, sizeof text);
  double quota = strtod(text, &rest);
  double period = strtod(rest, NULL);
  if (!text[0]) {
    read_in(folder, "cpu.cfs_quota_us", text, sizeof text);
    quota = strtod(text, NULL);
    read_in(folder, "cpu.cfs_period_us", text, sizeof text);
    period = strtod(text, NULL);
  }
  return quota > 0 && period > 0 ? quota / period : 0;
}

static double tighter(double a, double b) { return a == 0 || (b > 0 && b < a) ? b : a; }

static double quota_along(const char *root, const char *mount, const char *group) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s%s", root, mount);
  size_t top = strlen(folder);
  snprintf(folder + top, sizeof folder - top, "%s", group);
  double quota = quota_of(folder);
  for (char *slash = strrchr(folder + top, '/'); slash; slash = strrchr(folder + top, '/')) {
    *slash = '\0';
    quota = tighter(quota, quota_of(folder));
  }
  return quota;
}

double hpcr_cpu_quota(const char *root) {
  char groups[4096];
  char *position = NULL;
  double quota = 0;
  read_in(root, "proc/self/cgroup", groups, sizeof groups);
  /* Lines read ID:CONTROLLERS:PATH, with no controllers in v2. */
  for (char *line = strtok_r(groups, "\n", &position); line;
       line = strtok_r(NULL, "\n", &position)) {
    const char *controllers = strchr(line, ':');
    const char *group = controllers ? strchr(controllers + 1, ':') : NULL;
    if (!group) continue;
    if (group == controllers + 1) {
      quota = tighter(quota, quota_along(root, "/sys/fs/cgroup", group + 1));
    } else if (!strncmp(controllers, ":cpu,", 5) || !strncmp(controllers, ":cpu:", 5)) {
      quota = tighter(quota, quota_along(root, "/sys/fs/cgroup/cpu", group + 1));
    }
  }
  return quota;
}
