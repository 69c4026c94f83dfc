// A launch that prints nothing and stores nothing.
import { interrupted } from '../../base/interrupt.ts';
import type { Job } from '../../launch/job.ts';
import { type Finished, launch } from '../../launch/launch.ts';
import { explainOutcome } from '../../launch/outcome.ts';
import { JobFailed } from './failure.ts';

/** Open MPI's report of a crash alone takes 20. */
const KEPT_LINES = 50;
const KEPT_OF_A_LINE = 300;
const FAILURES = { failure: 'crash', refusal: 'refusal', timeout: 'timeout' } as const;

export interface Silenced extends Finished {
  /** The last lines of stdout and stderr. */
  output: string;
}

/** Returns whether the line was meant for hpcrun, and so is no part of the job's output. */
export type LineReader = (line: string, stream: 'stdout' | 'stderr') => boolean;

export async function launchSilently(job: Job, read: LineReader): Promise<Silenced> {
  const tail: string[] = [];
  const take = (line: string, stream: 'stdout' | 'stderr'): void => {
    if (!read(line, stream) && tail.push(line.slice(0, KEPT_OF_A_LINE)) > KEPT_LINES) tail.shift();
  };
  const finished = await launch(job, {
    onLine: (line) => take(line, 'stdout'),
    onErrorLine: (line) => take(line, 'stderr'),
  });
  interrupted.throwIfAborted();
  return { ...finished, output: tail.join('\n') };
}

export function requireSuccess({ outcome, output }: Silenced): void {
  if (outcome.kind === 'success' || outcome.kind === 'interruption') return;
  const advice =
    outcome.kind === 'timeout' ? ". If it does not hang, raise --budget or the job's timeout" : '';
  throw new JobFailed(FAILURES[outcome.kind], `${explainOutcome(outcome)}${advice}`, output);
}

/** The share of its time in which the rank that fared worst waited for a processor. */
export function starvedShare({ report }: Finished): number {
  const permille = report.ranks.reduce(
    (most, { profile }) => Math.max(most, profile?.starvedPermille ?? 0),
    0,
  );
  return Math.min(1, permille / 1000);
}
