#include "rank/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"

enum { EVENTS_AT_ONCE = 64, LINE_PATIENCE_MS = 50 };
/* More than a pipe or a terminal holds. What comes after that, a daemon wrote since the job's end.
 */
static const size_t DRAINED_AFTER = (size_t)16 * HPCR_RELAY_BYTES;

typedef struct stream {
  struct stream *next;
  int source; /* -1 once closed */
  int target;
  bool is_adopted;
  /* A line's beginning waits a moment for its end, so that no other rank's line lands inside it. */
  size_t held;
  uint64_t held_since_ns;
  char text[HPCR_RELAY_BYTES];
} stream;

static stream *_Atomic newest;
static int sources = -1; /* an epoll set, in which NULL stands for `ending` */
static int ending;
static pthread_t thread;
static atomic_bool is_drained;
static atomic_int failure;

static void close_stream(stream *own) {
  close(own->source);
  own->source = -1;
}

static void deliver(stream *own, size_t length) {
  for (size_t done = 0; done < length;) {
    const ssize_t written = write(own->target, own->text + done, length - done);
    if (written >= 0) {
      done += (size_t)written;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){own->target, POLLOUT, 0}, 1, -1);
    } else {
      if (own->target == STDOUT_FILENO && atomic_exchange(&failure, errno) == 0)
        kill(getpid(), SIGURG);
      break;
    }
  }
  own->held -= length;
  memmove(own->text, own->text + length, own->held);
  own->held_since_ns = hpcr_now_ns();
}

/* Returns how much there was to read. */
static size_t carry(stream *own) {
  if (own->source < 0) return 0;
  const ssize_t length = read(own->source, own->text + own->held, HPCR_RELAY_BYTES - own->held);
  if (length <= 0) {
    if (length < 0 && errno == EAGAIN) return 0;
    deliver(own, own->held);
    close_stream(own);
    return 0;
  }
  if (own->held == 0) own->held_since_ns = hpcr_now_ns();
  const char *line_end = memrchr(own->text + own->held, '\n', (size_t)length);
  own->held += (size_t)length;
  if (line_end || own->held == HPCR_RELAY_BYTES)
    deliver(own, line_end ? (size_t)(line_end - own->text) + 1 : own->held);
  return (size_t)length;
}

/* Prompts and progress bars end in no newline. Returns whether something is still held. */
static bool release_overdue(void) {
  bool is_holding = false;
  for (stream *own = newest; own; own = own->next) {
    if (own->held && hpcr_now_ns() > own->held_since_ns + LINE_PATIENCE_MS * HPCR_MILLISECOND &&
        carry(own) == 0)
      deliver(own, own->held);
    is_holding |= own->held > 0;
  }
  return is_holding;
}

static void drain_streams(void) {
  for (stream *own = newest; own; own = own->next) {
    while (own->is_adopted && own->source >= 0) {
      poll(&(struct pollfd){own->source, POLLIN, 0}, 1, -1);
      carry(own);
    }
    for (size_t total = 0, length = 1; length > 0 && total < DRAINED_AFTER; total += length)
      length = carry(own);
    deliver(own, own->held);
  }
}

static void *run(void *unused) {
  for (;;) {
    struct epoll_event events[EVENTS_AT_ONCE];
    const int count =
        epoll_wait(sources, events, EVENTS_AT_ONCE, release_overdue() ? LINE_PATIENCE_MS : -1);
    for (int i = 0; i < count; i++) {
      if (!events[i].data.ptr) {
        drain_streams();
        is_drained = true;
        return unused;
      }
      carry(events[i].data.ptr);
    }
  }
}

static bool watch(int fd, stream *own) {
  return epoll_ctl(sources, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN, {.ptr = own}}) == 0;
}

static bool start(void) {
  sources = epoll_create1(EPOLL_CLOEXEC);
  ending = eventfd(0, EFD_CLOEXEC);
  if (watch(ending, NULL) && pthread_create(&thread, NULL, run, NULL) == 0) return true;
  close(sources);
  close(ending);
  sources = -1;
  return false;
}

static void open_terminal(int ends[2]) {
  char name[64];
  struct termios modes;
  ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (unlockpt(ends[0]) != 0 || ptsname_r(ends[0], name, sizeof name) != 0) return;
  ends[1] = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (tcgetattr(ends[1], &modes) != 0) return;
  cfmakeraw(&modes);
  tcsetattr(ends[1], TCSANOW, &modes);
}

static bool add_stream(int source, int target, bool is_adopted) {
  stream *own = sources >= 0 || start() ? calloc(1, sizeof *own) : NULL;
  if (!own) return false;
  own->next = newest;
  own->source = source;
  own->target = target;
  own->is_adopted = is_adopted;
  if (fcntl(source, F_SETFL, O_NONBLOCK) != 0 || !watch(source, own)) {
    free(own);
    return false;
  }
  newest = own;
  return true;
}

int hpcr_relay_add(int target, bool as_terminal) {
  int ends[2] = {-1, -1};
  if (as_terminal) open_terminal(ends);
  if (ends[1] < 0 && ends[0] >= 0) close(ends[0]);
  if (ends[1] < 0 && pipe2(ends, O_CLOEXEC) != 0) return -1;
  if (add_stream(ends[0], target, false)) return ends[1];
  close(ends[0]);
  close(ends[1]);
  return -1;
}

bool hpcr_relay_adopt(int source, int target) {
  return fcntl(source, F_SETFD, FD_CLOEXEC) == 0 && add_stream(source, target, true);
}

int hpcr_relay_take_failure(void) {
  static bool is_taken;
  if (is_taken || !failure) return 0;
  is_taken = true;
  return failure;
}

void hpcr_relay_drain(void (*meanwhile)(void)) {
  if (sources < 0 || eventfd_write(ending, 1) != 0) return;
  for (; meanwhile && !is_drained; hpcr_sleep(HPCR_MILLISECOND)) meanwhile();
  pthread_join(thread, NULL);
  if (meanwhile) meanwhile();
}
