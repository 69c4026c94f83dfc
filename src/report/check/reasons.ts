// Each reason once, with the rows that it concerns.
import { groupedBy } from '../../base/grouped.ts';
import { counted, listed } from '../../base/units.ts';
import type { CheckResult, CheckRow } from '../../measure/check/result.ts';
import { rowsOfWorkingJobs } from './failures.ts';

export interface Reason {
  /** Such as `[2]`; empty if there is only one reason. */
  mark: string;
  concerns: string;
  text: string;
}

const MOST_NAMED_OF_A_JOB = 2;

function nameRows(rows: readonly CheckRow[], rowsOfJob: Map<string, CheckRow[]>): string {
  const parts = [...groupedBy(rows, ({ job }) => job)].flatMap(([job, some]) => {
    if (some.length <= MOST_NAMED_OF_A_JOB) return some.map(({ name }) => name);
    const isWhole = some.length === rowsOfJob.get(job)?.length;
    return `${isWhole ? 'all ' : ''}${counted(some.length, 'row')} of ${job}`;
  });
  // Rows' names have commas of their own.
  return parts.length <= 4 ? parts.join('; ') : `${counted(rows.length, 'row')} of ${jobsOf(rows)}`;
}

function jobsOf(rows: readonly CheckRow[]): string {
  return listed([...new Set(rows.map(({ job }) => job))]);
}

/** By their text. A failure's message is shown with the failure, and is not among them. */
export function reasonsOf(result: CheckResult): Map<string | null, Reason> {
  const rows = rowsOfWorkingJobs(result);
  const rowsOfJob = groupedBy(rows, ({ job }) => job);
  const groups = groupedBy(
    rows.filter(({ reason }) => reason),
    ({ reason }) => reason ?? '',
  );
  return new Map(
    [...groups].map(([text, some], at) => [
      text,
      { mark: groups.size > 1 ? `[${at + 1}]` : '', concerns: nameRows(some, rowsOfJob), text },
    ]),
  );
}

/** With the mark of the row's reason. */
export function verdictText(row: CheckRow, reasons: Map<string | null, Reason>): string {
  return `${row.verdict ?? ''} ${reasons.get(row.reason)?.mark ?? ''}`.trim();
}
