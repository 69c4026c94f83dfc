#include "rank/door.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/process.h"

typedef union {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(HPCR_STREAMS * sizeof(int))];
} descriptor_space;

/* Containers can share a network namespace, so the host is part of the name. */
static struct sockaddr_un address_of(const char *job) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "hpcr-%.64s-%" PRIx64, job,
           hpcr_host_identity());
  return address;
}

static int give_up(int fd) {
  const int cause = errno;
  if (fd >= 0) close(fd);
  errno = cause;
  return -1;
}

static bool is_own_user(int connection, pid_t *peer) {
  struct ucred identity;
  socklen_t size = sizeof identity;
  if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &identity, &size) != 0) return false;
  *peer = identity.pid;
  return identity.uid == geteuid() && identity.pid > 0;
}

int hpcr_door_open(const char *job) {
  const struct sockaddr_un address = address_of(job);
  const int door = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (door < 0 || bind(door, (const struct sockaddr *)&address, sizeof address) != 0 ||
      listen(door, SOMAXCONN) != 0)
    return give_up(door);
  return door;
}

int hpcr_door_accept(int door, pid_t *rank) {
  const int connection = accept4(door, NULL, NULL, SOCK_CLOEXEC);
  return connection >= 0 && is_own_user(connection, rank) ? connection : give_up(connection);
}

void hpcr_door_welcome(int connection, hpcr_welcome welcome) {
  descriptor_space space = {.header = {.cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
  size_t bytes = 0;
  for (int fd = 0; fd < HPCR_STREAMS; fd++) {
    if (welcome.streams[fd] < 0) continue;
    memcpy(CMSG_DATA(&space.header) + bytes, &welcome.streams[fd], sizeof(int));
    bytes += sizeof(int);
  }
  space.header.cmsg_len = CMSG_LEN(bytes);
  struct iovec content = {&welcome, sizeof welcome};
  const struct msghdr message = {.msg_iov = &content,
                                 .msg_iovlen = 1,
                                 .msg_control = &space,
                                 .msg_controllen = bytes ? CMSG_SPACE(bytes) : 0};
  sendmsg(connection, &message, MSG_NOSIGNAL);
}

static bool receive_welcome(int connection, hpcr_welcome *welcome) {
  descriptor_space space = {0};
  struct iovec content = {welcome, sizeof *welcome};
  struct msghdr message = {
      .msg_iov = &content, .msg_iovlen = 1, .msg_control = &space, .msg_controllen = sizeof space};
  if (recvmsg(connection, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != sizeof *welcome)
    return false;
  size_t bytes = 0;
  for (int fd = 0; fd < HPCR_STREAMS; fd++) {
    if (welcome->streams[fd] < 0) continue;
    if (CMSG_LEN(bytes) >= space.header.cmsg_len) return false;
    memcpy(&welcome->streams[fd], CMSG_DATA(&space.header) + bytes, sizeof(int));
    bytes += sizeof(int);
  }
  return true;
}

bool hpcr_door_knock(const char *job, pid_t *keeper, hpcr_welcome *welcome) {
  const struct sockaddr_un address = address_of(job);
  const int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connection < 0) return false;
  const bool is_in = connect(connection, (const struct sockaddr *)&address, sizeof address) == 0 &&
                     is_own_user(connection, keeper) && receive_welcome(connection, welcome);
  close(connection);
  return is_in;
}
