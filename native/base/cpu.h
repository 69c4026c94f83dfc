/* What the processor offers, and how much of it this process may use. */
#ifndef HPCR_BASE_CPU_H
#define HPCR_BASE_CPU_H

#include <stdbool.h>

/* Both also require that the kernel saves the registers. */
bool hpcr_cpu_has_avx2(void);
bool hpcr_cpu_has_avx512(void);

/* The tightest CPU quota of this process's cgroup and its ancestors, in cores; 0 if there is none.
 * `root` is prepended to /proc and /sys. */
double hpcr_cpu_quota(const char *root);

/* On x86 the builtin needs a -m flag; processors without PREFETCHW treat it as a no-op. */
static inline void hpcr_cpu_prefetch_for_write(const void *address) {
#ifdef __x86_64__
  __asm__ volatile("prefetchw %0" : : "m"(*(const char *)address));
#else
  __builtin_prefetch(address, 1);
#endif
}

static inline void hpcr_cpu_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

#endif
