#include "shm/single_copy.h"

#include <sys/uio.h>

static bool transfer(__typeof__(&process_vm_readv) move, pid_t peer, char *own, uintptr_t theirs,
                     size_t bytes) {
  /* One call moves at most 2 GiB. */
  for (size_t done = 0; done < bytes;) {
    struct iovec local = {own + done, bytes - done};
    struct iovec remote = {(void *)(theirs + done), bytes - done};
    ssize_t moved = move(peer, &local, 1, &remote, 1, 0);
    if (moved <= 0) return false;
    done += (size_t)moved;
  }
  return true;
}

bool hpcr_single_copy_read(const hpcr_exchange *exchange, int peer, void *to, uintptr_t from,
                           size_t bytes) {
  return transfer(process_vm_readv, exchange->members[peer].pid, to, from, bytes);
}

bool hpcr_single_copy_write(const hpcr_exchange *exchange, int peer, uintptr_t to, const void *from,
                            size_t bytes) {
  return transfer(process_vm_writev, exchange->members[peer].pid, (char *)from, to, bytes);
}

bool hpcr_single_copy_probe(hpcr_exchange *exchange) {
  bool works = true;
  for (int peer = 0; works && peer < exchange->size; peer++) {
    const hpcr_member *member = &exchange->members[peer];
    uint64_t nonce = 0;
    works = hpcr_single_copy_read(exchange, peer, &nonce, member->nonce_address, sizeof nonce) &&
            nonce == member->nonce;
  }
  return hpcr_exchange_all(exchange, works);
}
