#include "shm/single_copy.h"

#include <sys/uio.h>

bool hpcr_single_copy_read(const hpcr_exchange *exchange, int peer, void *to, uintptr_t from,
                           size_t bytes) {
  /* One call moves at most 2 GiB. */
  for (size_t done = 0; done < bytes;) {
    struct iovec local = {(char *)to + done, bytes - done};
    struct iovec remote = {(void *)(from + done), bytes - done};
    ssize_t moved = process_vm_readv(exchange->members[peer].pid, &local, 1, &remote, 1, 0);
    if (moved <= 0) return false;
    done += (size_t)moved;
  }
  return true;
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
