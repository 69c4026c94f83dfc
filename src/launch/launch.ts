// The one way in which a job is started and supervised. It uses child_process itself: loading execa
// would take a fifth of the time that hpcrun adds to a launch.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import { messageOf, Refusal } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { currentInterruption, FORWARDED_SIGNALS, interrupted } from '../base/interrupt.ts';
import { formatSeconds } from '../base/units.ts';
import { composeLaunch } from './command-line.ts';
import { fitIntoDevShm } from './dev-shm.ts';
import type { Job } from './job.ts';
import type { JobReport } from './job-report.ts';
import { diagnose, type Outcome, TIMEOUT_STATUS } from './outcome.ts';
import { preflight } from './preflight.ts';

export interface Finished {
  outcome: Outcome;
  report: JobReport;
  startedAt: Date;
  seconds: number;
}

/** Reading a terminal from the background would stop hpcrun. */
function isInForeground(): boolean {
  const stat = readText('/proc/self/stat');
  const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return group === foregroundGroup;
}

/** The launcher has a session of its own, and will not read a terminal from there. */
function inputMode(): 'inherit' | 'pipe' | 'ignore' {
  if (!isatty(0)) return 'inherit';
  return isInForeground() ? 'pipe' : 'ignore';
}

function outcomeOf(job: Job, report: JobReport, timedOut: boolean): Outcome {
  const interruption = currentInterruption();
  if (interruption)
    return { kind: 'interruption', status: interruption.status, message: interruption.message };
  if (!timedOut) return diagnose(report);
  const message = `the job was stopped at its time limit of ${formatSeconds(job.timeoutSeconds ?? 0)}`;
  return { kind: 'timeout', status: TIMEOUT_STATUS, message };
}

async function awaitReport(supervisor: ChildProcess): Promise<JobReport> {
  const chunks: Buffer[] = [];
  supervisor.stdio[3]?.on('data', (chunk: Buffer) => chunks.push(chunk));
  await once(supervisor, 'close').catch((error: unknown) => {
    throw new Refusal(
      `cannot start ${supervisor.spawnfile}: ${messageOf(error)}. If its file system forbids programs, set HPCR_CACHE_DIR.`,
    );
  });
  if (supervisor.exitCode !== 0)
    throw new Refusal(
      `the job's supervisor ended with ${supervisor.signalCode ?? `status ${supervisor.exitCode}`}`,
    );
  const report: JobReport = JSON.parse(Buffer.concat(chunks).toString());
  return report;
}

/** The job gets the user's input and output, unless `onLine` takes its output instead. */
export async function launch(job: Job, onLine?: (line: string) => void): Promise<Finished> {
  preflight(job);
  interrupted.throwIfAborted();
  const { args, env } = composeLaunch(job);
  const startedAt = new Date();
  const begun = performance.now();
  const supervisor = spawn(job.native.job, args, {
    env: { ...process.env, ...env, ...fitIntoDevShm(job) },
    stdio: [onLine ? 'ignore' : inputMode(), onLine ? 'pipe' : 'inherit', 'inherit', 'pipe'],
  });
  if (onLine && supervisor.stdout) createInterface({ input: supervisor.stdout }).on('line', onLine);
  if (supervisor.stdin)
    process.stdin.pipe(supervisor.stdin).on('error', () => process.stdin.pause());

  // On SIGTERM, hpcr-job ends the job within seconds and still reports.
  const stop = (): void => void supervisor.kill('SIGTERM');
  const timeLimit =
    job.timeoutSeconds === undefined
      ? undefined
      : AbortSignal.timeout(Math.ceil(job.timeoutSeconds * 1000));
  for (const signal of [interrupted, timeLimit]) signal?.addEventListener('abort', stop);
  const forward = (signal: NodeJS.Signals): void => void supervisor.kill(signal);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    const report = await awaitReport(supervisor);
    const seconds = (performance.now() - begun) / 1000;
    return {
      outcome: outcomeOf(job, report, timeLimit?.aborted ?? false),
      report,
      startedAt,
      seconds,
    };
  } finally {
    for (const signal of [interrupted, timeLimit]) signal?.removeEventListener('abort', stop);
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
    if (supervisor.stdin) process.stdin.destroy();
  }
}
