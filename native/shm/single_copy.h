/* Reading and writing a peer's private memory with process_vm_readv and process_vm_writev. */
#ifndef HPCR_SHM_SINGLE_COPY_H
#define HPCR_SHM_SINGLE_COPY_H

#include "shm/exchange.h"

/* Collective: whether every rank can read every other. Yama and seccomp may forbid it. */
bool hpcr_single_copy_probe(hpcr_exchange *exchange);

/* May fail even after a good probe: the kernel cannot pin every kind of mapping. */
bool hpcr_single_copy_read(const hpcr_exchange *exchange, int peer, void *to, uintptr_t from,
                           size_t bytes);
bool hpcr_single_copy_write(const hpcr_exchange *exchange, int peer, uintptr_t to, const void *from,
                            size_t bytes);

#endif
