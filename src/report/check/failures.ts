import { stripVTControlCharacters } from 'node:util';
import { printable } from '../../base/terminal.ts';
import type { CheckResult, CheckRow, JobFailure } from '../../measure/check/result.ts';

/** Open MPI's own report of a crash takes over 20, and the program's last words come before it. */
const MOST_LINES = 50;
const LONGEST_LINE = 500;
const TAB = '    ';
const HAPPENINGS: Record<JobFailure['kind'], string> = {
  build: 'did not build',
  refusal: 'could not be launched',
  crash: 'crashed',
  wrong_result: 'gave a wrong result',
  no_metric: 'gave no metric',
  timeout: 'ran out of time',
};

/** What follows the job's name in a sentence. */
export function happening({ kind, side }: JobFailure): string {
  return HAPPENINGS[kind] + (side === 'base' ? ' in the base' : '');
}

export function failureTitle(failure: JobFailure): string {
  return `${failure.job} ${happening(failure)}`;
}

/** What a job measured before it failed must not read as a result. */
export function rowsOfWorkingJobs({ rows, failures }: CheckResult): CheckRow[] {
  const failed = new Set(failures.map(({ job }) => job));
  return rows.filter(({ job }) => !failed.has(job));
}

/** Without colours, and without what a progress bar wrote over. */
function asLastSeen(line: string): string {
  const last = line.trimEnd().split('\r').at(-1) ?? '';
  const kept = last.length > LONGEST_LINE ? `${last.slice(0, LONGEST_LINE)}...` : last;
  return printable(stripVTControlCharacters(kept).replaceAll('\t', TAB));
}

export function outputEnd({ output }: JobFailure): string[] {
  const text = output.trimEnd();
  return text === '' ? [] : text.split('\n').slice(-MOST_LINES).map(asLastSeen);
}
