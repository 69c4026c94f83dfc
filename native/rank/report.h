/* A board's entry as a message; src/launch/job-report.ts has the fields. */
#ifndef HPCR_RANK_REPORT_H
#define HPCR_RANK_REPORT_H

#include "stats/board.h"

const char *hpcr_phase_name(const hpcr_entry *entry);

/* `stopped_ns` is when hpcrun began to end the job itself, or 0. */
void hpcr_send_entry(const hpcr_entry *entry, uint64_t stopped_ns);

/* The time of day, in which entries are sent too, so that hosts can be compared. */
void hpcr_send_clock(void);

#endif
