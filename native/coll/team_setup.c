/* Giving a communicator its shared memory. Rank 0 creates it; all agree on whether that worked. */
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/process.h"
#include "coll/team.h"
#include "host/host.h"
#include "shm/segment.h"

/* The largest page size in use, so that each rank's share is its own pages on any machine. */
static const size_t SHARE_ALIGNMENT = 64 * HPCR_KIB;

typedef struct {
  uint64_t host;
  uint64_t pid_namespace;
  uint64_t nonce;
  pid_t pid;
  int fd;
} invitation;

/* Combined over the ranks with a bitwise or. */
typedef struct {
  cpu_set_t cores;
  bool on_another_host;
  bool failed;
  bool crowded;
} findings;

static size_t control_bytes(int size) {
  return hpcr_align_up(hpcr_exchange_bytes(size), SHARE_ALIGNMENT);
}

static void plan_layout(hpcr_team *team, int size) {
  size_t cell = hpcr_align_down(HPCR_SLICES_AREA_BYTES / (size_t)size, HPCR_CACHE_LINE);
  team->cell_bytes = hpcr_max(cell, HPCR_CACHE_LINE);
  team->share_bytes = hpcr_align_up(
      HPCR_WHOLE_AREA_BYTES + hpcr_max(HPCR_SLICES_AREA_BYTES, team->cell_bytes * (size_t)size),
      SHARE_ALIGNMENT);
  team->segment_bytes = control_bytes(size) + (size_t)size * team->share_bytes;
}

static bool map_segment(hpcr_team *team, int fd, int rank, int size) {
  size_t bytes = 0;
  void *segment = hpcr_segment_map(fd, &bytes);
  if (!segment) return false;
  if (bytes != team->segment_bytes ||
      !hpcr_segment_reserve(fd, control_bytes(size) + (size_t)rank * team->share_bytes,
                            team->share_bytes)) {
    munmap(segment, bytes);
    return false;
  }
  madvise(segment, bytes, MADV_DONTFORK);
  team->segment = segment;
  team->shares = (char *)segment + control_bytes(size);
  hpcr_exchange_init(&team->exchange, segment, rank, size);
  return true;
}

static void sign_in(hpcr_team *team) {
  team->exchange.members[team->exchange.rank] =
      (hpcr_member){getpid(), team->nonce, (uintptr_t)&team->nonce};
}

/* Returns the descriptor that the others open, or -1. */
static int create(hpcr_team *team, int size) {
  int fd = hpcr_segment_create("hpcr-team", team->segment_bytes);
  if (fd < 0) return -1;
  if (hpcr_segment_reserve(fd, 0, hpcr_exchange_bytes(size)) && map_segment(team, fd, 0, size)) {
    sign_in(team);
    return fd;
  }
  close(fd);
  return -1;
}

static bool join(hpcr_team *team, const invitation *from, int rank, int size) {
  if (from->fd < 0 || from->pid_namespace != hpcr_pid_namespace()) return false;
  char path[HPCR_SEGMENT_PATH_BYTES];
  hpcr_segment_path(path, from->pid, from->fd);
  int fd = open(path, O_RDWR | O_CLOEXEC);
  if (fd < 0) return false;
  bool joined = map_segment(team, fd, rank, size) && team->exchange.members[0].nonce == from->nonce;
  close(fd);
  if (joined) sign_in(team);
  return joined;
}

void hpcr_team_set_up(hpcr_team *team, bool oversubscribed) {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(team->comm, &rank);
  PMPI_Comm_size(team->comm, &size);
  plan_layout(team, size);
  team->nonce = hpcr_nonce();

  const uint64_t host = hpcr_host_identity();
  invitation invite = {host, hpcr_pid_namespace(), team->nonce, getpid(), -1};
  if (rank == 0) invite.fd = create(team, size);
  PMPI_Bcast(&invite, sizeof invite, MPI_BYTE, 0, team->comm);

  findings found = {.on_another_host = invite.host != host};
  found.failed =
      rank == 0 ? invite.fd < 0 : found.on_another_host || !join(team, &invite, rank, size);
  const double quota = rank == 0 ? hpcr_cpu_quota("") : 0;
  found.crowded = oversubscribed || (quota > 0 && size > quota);
  sched_getaffinity(0, sizeof found.cores, &found.cores);
  /* Not in place, on which the HAN of Open MPI 4.1 crashes once it cuts a message. */
  const findings own = found;
  int status = hpcr_host.Allreduce(&own, &found, sizeof found, MPI_BYTE, MPI_BOR, team->comm);
  if (rank == 0 && invite.fd >= 0) close(invite.fd);

  if (status != MPI_SUCCESS || found.failed) {
    if (team->segment) munmap(team->segment, team->segment_bytes);
    team->segment = NULL;
    team->obstacle = found.on_another_host ? HPCR_PATH_SEVERAL_NODES : HPCR_PATH_NO_SHARED_MEMORY;
    return;
  }
  /* No cores are reported on a machine with more than a cpu_set_t holds. */
  const int cores = CPU_COUNT(&found.cores);
  team->exchange.crowded = found.crowded || (cores > 0 && size > cores);
  team->obstacle = HPCR_PATH_OPEN;
}
