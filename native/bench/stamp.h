/* Blocks for the collectives that only move data. Every word tells whose block it is in, which
 * block, where in it and from when, so nothing stale or misplaced looks right. */
#ifndef HPCR_BENCH_STAMP_H
#define HPCR_BENCH_STAMP_H

#include <stddef.h>
#include <stdint.h>

uint64_t stamp_of(unsigned generation, int owner, int block);

void stamp_write(uint64_t stamp, char *block, size_t bytes);

/* The index of the first wrong byte, or `bytes`. */
size_t stamp_first_error(uint64_t stamp, const char *block, size_t bytes);

#endif
