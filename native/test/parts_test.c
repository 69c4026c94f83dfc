/* The parts that need no MPI. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/cpu.h"
#include "base/map.h"
#include "base/process.h"
#include "coll/across/topology.h"
#include "coll/node/race.h"
#include "shm/segment.h"
#include "test/check.h"

typedef struct {
  const char *path;
  const char *text; /* NULL for a folder */
} fake_file;

static double quota_given(const fake_file *files, size_t count) {
  char root[] = "/tmp/hpcr-test-XXXXXX";
  CHECK(mkdtemp(root) && chdir(root) == 0, "no scratch folder");
  static const char *const folders[] = {"proc", "proc/self", "sys", "sys/fs", "sys/fs/cgroup"};
  for (size_t i = 0; i < HPCR_LENGTH(folders); i++) mkdir(folders[i], 0700);
  for (size_t i = 0; i < count; i++) {
    if (!files[i].text) {
      mkdir(files[i].path, 0700);
      continue;
    }
    FILE *file = fopen(files[i].path, "w");
    CHECK(file && fputs(files[i].text, file) >= 0 && fclose(file) == 0, "%s", files[i].path);
  }
  const double quota = hpcr_cpu_quota(root);
  for (size_t i = count; i-- > 0;) remove(files[i].path);
  for (size_t i = HPCR_LENGTH(folders); i-- > 0;) remove(folders[i]);
  remove(root);
  return quota;
}

static void quota_is_the_tightest_ancestors(void) {
  const fake_file v2[] = {
      {"proc/self/cgroup", "0::/job/step\n"},
      {"sys/fs/cgroup/job", NULL},
      {"sys/fs/cgroup/job/step", NULL},
      {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"},
      {"sys/fs/cgroup/cpu.max", "800000 100000\n"},
      {"sys/fs/cgroup/job/cpu.max", "150000 100000\n"},
  };
  const fake_file v1[] = {
      {"proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/not/mounted/here\n"},
      {"sys/fs/cgroup/cpu", NULL},
      {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"},
  };
  CHECK(quota_given(v2, HPCR_LENGTH(v2)) == 1.5, "v2");
  CHECK(quota_given(v2, 4) == 0, "v2 without a limit");
  CHECK(quota_given(v1, HPCR_LENGTH(v1)) == 2, "v1");
}

/* Three heats of three entrants in turn. */
static hpcr_transport winner_of(const uint64_t *heats_ns) {
  hpcr_race race = {0};
  const size_t bytes = 1024 * HPCR_KIB;
  hpcr_race_class *size_class = hpcr_race_class_of(&race, bytes);
  for (unsigned heat = 0; heat < 9; heat++) {
    CHECK(!size_class->is_over && hpcr_race_pick(size_class, 3) == heat % 3, "heat %u", heat);
    hpcr_race_record(size_class, 3, bytes, heats_ns[heat]);
  }
  CHECK(size_class->is_over && hpcr_race_class_of(&race, SIZE_MAX)->heats == 0,
        "after the last heat");
  return hpcr_race_pick(size_class, 3);
}

static void race_goes_by_best_times(void) {
  CHECK(winner_of((uint64_t[]){100, 70, 900, 100, 70, 50, 100, 70, 900}) == HPCR_SINGLE_COPY,
        "a clear win");
  CHECK(winner_of((uint64_t[]){100, 70, 69, 100, 70, 69, 100, 70, 69}) == HPCR_STREAMED,
        "a narrow win");
  CHECK(winner_of((uint64_t[]){900, 200, 200, 100, 200, 200, 900, 200, 200}) == HPCR_CACHED,
        "a disturbed rival");
}

/* As many ranks as a large machine has, dealt to nodes in turn or in blocks; the last node is
 * short. */
static void topology_maps_every_rank(bool in_blocks) {
  enum { RANKS = 100000, PER_NODE = 128, NODES = RANKS / PER_NODE + 1 };
  hpcr_address *addresses = allocate(RANKS * sizeof *addresses);
  for (int rank = 0; rank < RANKS; rank++) {
    const int node = in_blocks ? rank / PER_NODE : rank % NODES;
    addresses[rank] = (hpcr_address){hpcr_scatter((uint64_t)node / 2, 64), node % 2, rank};
  }
  hpcr_topology topology;
  CHECK(hpcr_topology_build(&topology, addresses, RANKS), "out of memory");
  CHECK(topology.nodes.count == NODES && topology.hosts.count == NODES / 2, "%d nodes",
        topology.nodes.count);
  CHECK(topology.nodes.largest == PER_NODE &&
            topology.nodes.smallest == (in_blocks ? RANKS % PER_NODE : PER_NODE - 1),
        "nodes of %d to %d", topology.nodes.smallest, topology.nodes.largest);
  CHECK(!topology.ranks == in_blocks, "blocks need no maps");
  for (int rank = 0; rank < RANKS; rank++) {
    const hpcr_place place = hpcr_place_of(&topology, rank);
    CHECK((in_blocks ? place.node * PER_NODE + place.local : place.local * NODES + place.node) ==
              rank,
          "rank %d", rank);
    CHECK(hpcr_rank_at(&topology, topology.firsts[place.node] + place.local) == rank, "rank %d",
          rank);
  }
  hpcr_topology_free(&topology);
  free(addresses);
}

static void segments_are_private_and_nameless(void) {
  struct stat status;
  const int fd = hpcr_segment_create("test", 4096);
  CHECK(fd >= 0 && fstat(fd, &status) == 0, "no segment");
  CHECK((status.st_mode & 0777) == 0600 && status.st_nlink == 0, "mode %o", status.st_mode);
  close(fd);
}

static void a_file_size_limit_is_an_error_not_a_signal(void) {
  struct rlimit usual;
  const int fd = hpcr_segment_create("test", 65536);
  getrlimit(RLIMIT_FSIZE, &usual);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){8192, usual.rlim_max});
  const bool refused =
      hpcr_segment_create("test", 65536) < 0 && !hpcr_segment_reserve(fd, 8192, 4096);
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(fd >= 0 && refused, "the limit was overlooked");
  close(fd);
}

static void a_zombie_does_not_live(void) {
  const pid_t child = fork();
  if (child == 0) pause();
  CHECK(child > 0 && hpcr_process_lives(child) && hpcr_process_parent(child) == getpid(),
        "running");
  kill(child, SIGKILL);
  siginfo_t ended;
  waitid(P_PID, (id_t)child, &ended, WEXITED | WNOWAIT);
  CHECK(!hpcr_process_lives(child), "a zombie");
  waitpid(child, NULL, 0);
  CHECK(!hpcr_process_lives(child), "reaped");
}

static void *outlive_main(void *main_thread) {
  pthread_join(*(pthread_t *)main_thread, NULL);
  usleep(50000);
  _exit(hpcr_process_lives(getpid()) ? 0 : 1);
}

static void a_process_outlives_its_main_thread(void) {
  static pthread_t main_thread;
  int status = 0;
  if (fork() == 0) {
    pthread_t worker;
    main_thread = pthread_self();
    pthread_create(&worker, NULL, outlive_main, &main_thread);
    pthread_exit(NULL);
  }
  CHECK(wait(&status) > 0 && status == 0, "it was taken for dead");
}

static void map_agrees_with_an_array(void) {
  enum { KEYS = 300 };
  uint64_t expected[KEYS] = {0};
  uint64_t random = 1;
  hpcr_map map = {0};
  for (uint64_t step = 1; step < 100000; step++) {
    const uint64_t key = hpcr_next_random(&random) % KEYS;
    hpcr_map_value found = {0};
    CHECK(hpcr_map_get(&map, key << 12, &found) == (expected[key] != 0) &&
              found.number == expected[key],
          "step %d", (int)step);
    const bool removes = hpcr_next_random(&random) % 8 < (step / 5000 % 2 ? 7 : 2);
    CHECK(removes ? hpcr_map_remove(&map, key << 12) == (expected[key] != 0)
                  : hpcr_map_put(&map, key << 12, (hpcr_map_value){.number = step}),
          "step %d", (int)step);
    expected[key] = removes ? 0 : step;
  }
  hpcr_map_clear(&map);
}

int main(void) {
  map_agrees_with_an_array();
  quota_is_the_tightest_ancestors();
  race_goes_by_best_times();
  topology_maps_every_rank(true);
  topology_maps_every_rank(false);
  segments_are_private_and_nameless();
  a_file_size_limit_is_an_error_not_a_signal();
  a_zombie_does_not_live();
  a_process_outlives_its_main_thread();
  return 0;
}
