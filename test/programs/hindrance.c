/* Preloaded, it decides a tuning's outcome. HINDRANCE is `default`, which slows the communicator
 * that is used first, or what befalls a single copy: `slow`, `wrong`, `crash` or `hang`. */
#define _GNU_SOURCE
#include <mpi.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LONGER_THAN_A_PROBE = 1024 };

static bool is(const char *kind) { return strcmp(getenv("HINDRANCE"), kind) == 0; }

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  static MPI_Comm first = MPI_COMM_NULL;
  if (first == MPI_COMM_NULL) first = comm;
  if (is("default") && comm == first) usleep(10000);
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

ssize_t process_vm_readv(pid_t pid, const struct iovec *local, unsigned long locals,
                         const struct iovec *remote, unsigned long remotes, unsigned long flags) {
  const ssize_t bytes = syscall(SYS_process_vm_readv, pid, local, locals, remote, remotes, flags);
  if (bytes < LONGER_THAN_A_PROBE) return bytes;
  if (is("slow")) usleep(1000);
  if (is("wrong")) ((char *)local->iov_base)[3] ^= 0x40;
  if (is("crash")) raise(SIGKILL);
  if (is("hang")) pause();
  return bytes;
}
