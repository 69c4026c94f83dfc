// The one way in which a job is started and supervised.
import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import { execa } from 'execa';
import { Refusal } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { currentInterruption, interrupted } from '../base/interrupt.ts';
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

/** The job gets the user's input and output, unless `onLine` takes its output instead. */
export async function launch(job: Job, onLine?: (line: string) => void): Promise<Finished> {
  preflight(job);
  interrupted.throwIfAborted();
  const { args, env } = composeLaunch(job);
  const input = onLine ? 'ignore' : inputMode();
  const startedAt = new Date();
  const begun = performance.now();
  // On SIGTERM, hpcr-job ends the job within seconds and still reports.
  const supervisor = execa(job.native.job, args, {
    env: { ...env, ...fitIntoDevShm(job) },
    stdio: [input, onLine ? 'pipe' : 'inherit', 'inherit', 'pipe'],
    timeout: job.timeoutSeconds === undefined ? undefined : Math.ceil(job.timeoutSeconds * 1000),
    cancelSignal: interrupted,
    forceKillAfterDelay: false,
    cleanup: false,
    reject: false,
  });
  if (onLine && supervisor.stdout) createInterface({ input: supervisor.stdout }).on('line', onLine);
  if (supervisor.stdin)
    process.stdin.pipe(supervisor.stdin).on('error', () => process.stdin.pause());
  const result = await supervisor;
  if (input === 'pipe') process.stdin.destroy();

  if (result.exitCode !== 0 || !result.stdio[3]) {
    interrupted.throwIfAborted();
    throw new Refusal(
      `the job could not be supervised: ${result.originalMessage || `hpcr-job ended with ${result.signal ?? result.exitCode}`}`,
    );
  }
  const report: JobReport = JSON.parse(result.stdio[3]);
  return {
    outcome: outcomeOf(job, report, result.timedOut),
    report,
    startedAt,
    seconds: (performance.now() - begun) / 1000,
  };
}
