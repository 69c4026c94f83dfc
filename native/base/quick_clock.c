#include "base/quick_clock.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"

enum { TRIES = 8, PAGE_BYTES = 4096, MOST_PAGES = 8 };

static const uint64_t standing_time[2];
hpcr_quick_clock_facts hpcr_quick_clock = {.coarse_time = standing_time};

#ifdef __x86_64__
static const uint64_t SHORTEST_MEASUREMENT = 2 * HPCR_MILLISECOND;

typedef struct {
  uint64_t ns;
  uint64_t cycles;
} moment;

static moment begun;

/* The kernel uses the counter only if it runs evenly, and alike on all cores. */
static bool kernel_trusts_counter(void) {
  char name[8] = "";
  FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
  if (!file) return false;
  const bool is_trusted = fgets(name, sizeof name, file) && !strcmp(name, "tsc\n");
  fclose(file);
  return is_trusted;
}

/* From the try that was least interrupted. */
static moment read_both(void) {
  moment best = {0};
  uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    const uint64_t before = __builtin_ia32_rdtsc();
    const uint64_t ns = hpcr_now_ns();
    const uint64_t width = __builtin_ia32_rdtsc() - before;
    if (width >= narrowest) continue;
    narrowest = width;
    best = (moment){ns, before + width / 2};
  }
  return best;
}

void hpcr_quick_clock_begin(void) {
  if (kernel_trusts_counter()) begun = read_both();
}

static uint64_t measure_counter(void) {
  const moment now = begun.ns ? read_both() : begun;
  if (now.ns - begun.ns < SHORTEST_MEASUREMENT || now.cycles <= begun.cycles) return 0;
  return (uint64_t)(((unsigned __int128)(now.ns - begun.ns) << 32) / (now.cycles - begun.cycles));
}
#else
void hpcr_quick_clock_begin(void) {}
static uint64_t measure_counter(void) { return 0; }
#endif

static uintptr_t find_kernel_data(uintptr_t *end) {
  FILE *maps = fopen("/proc/self/maps", "re");
  char line[256];
  uintptr_t begin = 0;
  while (maps && !begin && fgets(line, sizeof line, maps)) {
    if (!strstr(line, "  [vvar]\n")) continue;
    char *rest = NULL;
    begin = strtoul(line, &rest, 16);
    *end = strtoul(rest + 1, NULL, 16);
  }
  if (maps) fclose(maps);
  return begin;
}

/* Touching some of these pages raises SIGBUS, where a system call only fails. */
static const uint64_t *search_page(const uint64_t *page, const int channel[2]) {
  uint64_t copy[PAGE_BYTES / sizeof(uint64_t)];
  struct timespec now;
  if (clock_gettime(CLOCK_REALTIME_COARSE, &now) != 0 ||
      write(channel[1], page, sizeof copy) != sizeof copy ||
      read(channel[0], copy, sizeof copy) != sizeof copy)
    return NULL;
  for (size_t at = 0; at + 1 < HPCR_LENGTH(copy); at++) {
    if (copy[at] == (uint64_t)now.tv_sec && copy[at + 1] == (uint64_t)now.tv_nsec) return page + at;
  }
  return NULL;
}

/* Even CLOCK_REALTIME_COARSE costs 6 ns a reading. It only copies two words from a page that the
 * kernel maps into every process, whose layout is no interface, so they are found by their value.
 */
static const uint64_t *find_coarse_time(void) {
  uintptr_t end = 0;
  const uintptr_t begin = find_kernel_data(&end);
  int channel[2];
  if (!begin || pipe2(channel, O_CLOEXEC | O_NONBLOCK) != 0) return NULL;
  const size_t pages = hpcr_min((end - begin) / PAGE_BYTES, MOST_PAGES);
  const uint64_t *found = NULL;
  /* A tick during a try spoils it. */
  for (size_t attempt = 0; !found && attempt < 3 * pages; attempt++)
    found = search_page((const uint64_t *)(begin + attempt % pages * PAGE_BYTES), channel);
  close(channel[0]);
  close(channel[1]);
  return found;
}

static uint64_t measure_reading(void) {
  enum { READS = 16 };
  uint64_t least = UINT64_MAX;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    const uint64_t first = hpcr_quick_ns();
    uint64_t last = first;
    for (int i = 0; i < READS; i++) last = hpcr_quick_ns();
    least = hpcr_min(least, (last - first) / READS);
  }
  return least;
}

void hpcr_quick_clock_finish(void) {
  const uint64_t *coarse_time = find_coarse_time();
  hpcr_quick_clock.has_tick = coarse_time != NULL;
  if (coarse_time) hpcr_quick_clock.coarse_time = coarse_time;
  hpcr_quick_clock.ns_per_cycle = measure_counter();
  hpcr_quick_clock.read_ns = measure_reading();
}
