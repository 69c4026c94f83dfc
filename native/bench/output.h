/* Lines of JSON, behind a prefix that tells them from launcher noise. */
#ifndef HPCR_BENCH_OUTPUT_H
#define HPCR_BENCH_OUTPUT_H

#include "bench/measure.h"
#include "bench/room.h"

void print_measurement(const trial *test, const measurement *result);

/* In place of a measurement that memory does not allow. */
void print_shortage(const trial *test, room tightest);

/* Ends the job with status 2. */
_Noreturn void fail(const char *message);

/* The field NAMEUs of a line. */
void print_rounds(const char *name, const double *seconds, int rounds);

#endif
