#include "bench/room.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/bits.h"
#include "base/file.h"
#include "bench/sides.h"

/* The rest is for the MPI, the library's segments and the system. */
static const double USABLE_SHARE = 0.9;

/* From a file of /proc that counts in KiB. */
static size_t read_field(const char *path, const char *name, size_t otherwise) {
  char text[8192];
  const char *field = hpcr_read_text(path, text, sizeof text) ? strstr(text, name) : NULL;
  return field ? strtoull(field + strlen(name), NULL, 10) * HPCR_KIB : otherwise;
}

/* The tightest limit of this process's cgroup and its ancestors. "max" means none. */
static size_t cgroup_limit(const char *controller, const char *mount, const char *file) {
  char groups[4096];
  size_t tightest = SIZE_MAX;
  char *group = hpcr_read_text("/proc/self/cgroup", groups, sizeof groups)
                    ? strstr(groups, controller)
                    : NULL;
  if (!group) return tightest;
  group += strlen(controller);
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    char path[PATH_MAX];
    char text[32];
    *end = '\0';
    snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
    const size_t limit = hpcr_read_text(path, text, sizeof text) ? strtoull(text, NULL, 10) : 0;
    if (limit) tightest = hpcr_min(tightest, limit);
  }
  return tightest;
}

static size_t room_on_host(void) {
  const size_t v1 = cgroup_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
  const size_t v2 = cgroup_limit("0::", "/sys/fs/cgroup", "memory.max");
  return hpcr_min(read_field("/proc/meminfo", "MemAvailable:", SIZE_MAX), hpcr_min(v1, v2));
}

static size_t room_under_limit(int resource, const char *usage) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0) return SIZE_MAX;
  return limit.rlim_cur - hpcr_min(read_field("/proc/self/status", usage, 0), limit.rlim_cur);
}

static size_t ranks_on_host(void) {
  MPI_Comm host = MPI_COMM_NULL;
  int ranks = 1;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &ranks);
  MPI_Comm_free(&host);
  return (size_t)ranks;
}

room tightest_room(int rank) {
  const size_t own =
      hpcr_min(room_under_limit(RLIMIT_AS, "VmSize:"), room_under_limit(RLIMIT_DATA, "VmData:"));
  struct {
    double bytes;
    int rank;
  } least = {USABLE_SHARE * (double)hpcr_min(own, room_on_host() / ranks_on_host()), rank};
  sides[HOST].Allreduce(MPI_IN_PLACE, &least, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
  return (room){(size_t)least.bytes, least.rank};
}
