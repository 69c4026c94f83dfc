/* The board as JSON, which src/launch/job-report.ts reads. */
#ifndef HPCR_RANK_REPORT_H
#define HPCR_RANK_REPORT_H

#include <stdio.h>

#include "stats/board.h"

/* `stopped_ns` is when hpcr-job began to end the job itself, or 0. */
void hpcr_write_report(FILE *out, const hpcr_board *board, int launcher_status,
                       uint64_t stopped_ns);

#endif
