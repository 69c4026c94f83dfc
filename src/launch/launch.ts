// The one way in which a job is started and supervised.
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { currentInterruption, FORWARDED_SIGNALS, interrupted } from '../base/interrupt.ts';
import { rawVariables } from '../base/raw-text.ts';
import { notice } from '../base/terminal.ts';
import { formatSeconds, listed } from '../base/units.ts';
import { IS_ROOT } from '../base/user.ts';
import type { Variables } from './adjustments.ts';
import { composeLaunch, type Launch, makeChoices } from './command-line.ts';
import { diagnose } from './diagnosis.ts';
import { type Job, remoteHosts } from './job.ts';
import type { JobReport } from './job-report.ts';
import { remoteKeeperCommands } from './keeper-commands.ts';
import { Keepers, type LocalStreams } from './keepers.ts';
import { type Outcome, TIMEOUT_STATUS } from './outcome.ts';
import { inputMode, Streams } from './streams.ts';
import { Supervision } from './supervision.ts';
import { surveyHosts } from './survey.ts';
import { encodeArgument } from './words.ts';

export interface Finished {
  outcome: Outcome;
  report: JobReport;
  /** The path of what started the ranks. */
  launcher: string;
  /** Open MPI's, as delivered: with the switches that they need, and absolute paths. */
  parameters: Variables;
  startedAt: Date;
  seconds: number;
}

export interface Hooks {
  /** Takes the job's output, which otherwise is the user's, as is its input. */
  onLine?: (line: string) => void;
  /** Takes its stderr too. */
  onErrorLine?: (line: string) => void;
  /** For work that can go on while the launcher starts. */
  onStart?: () => void;
}

const START_SECONDS_PER_HOST = 0.1;

let hasNotedRoot = false;

function outcomeOf(job: Job, launcher: Launch, report: JobReport, timedOut: boolean): Outcome {
  const interruption = currentInterruption();
  if (interruption)
    return { kind: 'interruption', status: interruption.status, message: interruption.message };
  if (!timedOut) return diagnose(report, launcher.dialect.isSlurm ?? false);
  const message = `the job was stopped at its time limit of ${formatSeconds(job.timeoutSeconds ?? 0)}`;
  return { kind: 'timeout', status: TIMEOUT_STATUS, message };
}

function launchOrder({ set, unset, command }: Launch): string {
  const assignments = Object.entries({ ...rawVariables(), ...set }).map((pair) => pair.join('='));
  return `launch ${[...assignments, ...unset, ...command].map(encodeArgument).join(' ')}`;
}

/** Returns what ends the passing on. */
function passSignalsOn(keepers: Keepers, streams: Streams): () => void {
  const tell = (signal: NodeJS.Signals): void =>
    keepers.tellAll(`signal ${constants.signals[signal]}`);
  const suspend = (): void => {
    tell('SIGSTOP');
    process.kill(process.pid, 'SIGSTOP');
    tell('SIGCONT');
    streams.followForeground();
  };
  for (const signal of FORWARDED_SIGNALS) process.on(signal, tell);
  process.on('SIGTSTP', suspend);
  return () => {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, tell);
    process.off('SIGTSTP', suspend);
  };
}

async function supervise(
  job: Job,
  keepers: Keepers,
  launcher: Launch,
  input: LocalStreams['input'],
): Promise<Omit<Finished, 'parameters'>> {
  const startedAt = new Date();
  const begun = performance.now();
  const { isSlurm = false, path } = launcher.dialect;
  const supervision = new Supervision(job.layout.ranks, keepers, isSlurm);
  if (!isSlurm) keepers.tellAll('daemons');
  const remote = remoteHosts(job.layout).map(({ name }) => name);
  // A step of Slurm's may rightly wait for others to end.
  if (remote.length > 0 && !job.layout.allocation)
    supervision.expectRanksOn(
      remote,
      2 * Number(job.settings['launch.connect_timeout']) + remote.length * START_SECONDS_PER_HOST,
    );
  const streams = new Streams(job, launcher.dialect, keepers, input);
  keepers.local.channel.send(launchOrder(launcher));

  let timedOut = false;
  const stop = (): void => supervision.stop();
  const timeLimit =
    job.timeoutSeconds &&
    setTimeout(() => {
      timedOut = true;
      stop();
    }, job.timeoutSeconds * 1000);
  interrupted.addEventListener('abort', stop);
  const stopPassingOn = passSignalsOn(keepers, streams);
  try {
    await supervision.launcherEnded();
    clearTimeout(timeLimit);
    const report = await supervision.report(timedOut);
    const silent = keepers.all.filter(({ state }) => state === 'running').map(({ host }) => host);
    if (silent.length > 0)
      notice(
        `${listed(silent)} did not confirm the job's end, so the counts from there are incomplete`,
      );
    const outcome = outcomeOf(job, launcher, report, timedOut);
    return {
      outcome,
      report,
      launcher: path,
      startedAt,
      seconds: (performance.now() - begun) / 1000,
    };
  } finally {
    interrupted.removeEventListener('abort', stop);
    stopPassingOn();
    streams.close();
  }
}

export async function launch(job: Job, hooks: Hooks = {}): Promise<Finished> {
  const { onLine, onErrorLine, onStart } = hooks;
  const choices = await makeChoices(job);
  const remote = remoteKeeperCommands(job);
  interrupted.throwIfAborted();
  const input = onLine ? 'ignore' : inputMode();
  const keepers = new Keepers(job, {
    input,
    output: onLine ? 'pipe' : 'inherit',
    errors: onErrorLine && 'pipe',
  });
  const { stdout, stderr } = keepers.local.channel.process;
  if (onLine && stdout) createInterface({ input: stdout }).on('line', onLine);
  if (onErrorLine && stderr) createInterface({ input: stderr }).on('line', onErrorLine);
  let launcher: Launch;
  try {
    const survey = await surveyHosts(job, keepers, remote, [
      `job ${job.layout.ranks} ${keepers.jobName}`,
    ]);
    launcher = composeLaunch(job, choices, survey, keepers.jobName);
  } catch (error) {
    await keepers.finish(false);
    throw error;
  }
  if (IS_ROOT && !hasNotedRoot) notice('running as root');
  hasNotedRoot = true;
  const finished = supervise(job, keepers, launcher, input);
  onStart?.();
  return { ...(await finished), parameters: choices.parameters };
}
