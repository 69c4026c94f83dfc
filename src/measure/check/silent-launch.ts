// A launch that prints nothing and stores nothing.
import { greatest } from '../../analysis/sums.ts';
import { readText } from '../../base/files.ts';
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
  /** The share of its time in which the rank that fared worst waited for a processor. */
  starved: number;
}

/** Returns whether the line was meant for hpcrun, and so is no part of the job's output. */
export type LineReader = (line: string, stream: 'stdout' | 'stderr') => boolean;

/** For how long any process of this host has waited for a processor; 0 if the kernel does not say. */
function pressureSeconds(): number {
  return Number(/^some .*total=(\d+)/.exec(readText('/proc/pressure/cpu'))?.[1] ?? 0) / 1e6;
}

/** Ranks that have the library know their own. */
function starvedShare({ report, seconds }: Finished, pressure: number): number {
  const profiles = report.ranks.flatMap(({ profile }) => (profile?.wallNs ? profile : []));
  const shares = profiles.map(({ starvedPermille }) => starvedPermille / 1000);
  return Math.min(1, shares.length > 0 ? greatest(shares) : pressure / seconds);
}

export async function launchSilently(job: Job, read: LineReader): Promise<Silenced> {
  const tail: string[] = [];
  const take = (line: string, stream: 'stdout' | 'stderr'): void => {
    if (!read(line, stream) && tail.push(line.slice(0, KEPT_OF_A_LINE)) > KEPT_LINES) tail.shift();
  };
  let pressure = 0;
  const finished = await launch(job, {
    onStart: () => void (pressure = pressureSeconds()),
    onLine: (line) => take(line, 'stdout'),
    onErrorLine: (line) => take(line, 'stderr'),
  });
  interrupted.throwIfAborted();
  const starved = starvedShare(finished, pressureSeconds() - pressure);
  return { ...finished, starved, output: tail.join('\n') };
}

export function requireSuccess({ outcome, output }: Silenced): void {
  if (outcome.kind === 'success' || outcome.kind === 'interruption') return;
  const advice =
    outcome.kind === 'timeout' ? ". If it does not hang, raise --budget or the job's timeout" : '';
  throw new JobFailed(FAILURES[outcome.kind], `${explainOutcome(outcome)}${advice}`, output);
}
