// What can be wrong with a host before the launch, in words.
import { constants } from 'node:fs';
import { Refusal } from '../base/errors.ts';
import { notice } from '../base/terminal.ts';
import { formatSeconds, listed } from '../base/units.ts';
import { rulesNamedBy } from '../settings/mca/named-rules.ts';
import type { Job } from './job.ts';
import type { FileFacts, HostFacts } from './keeper-messages.ts';
import type { Keeper } from './keepers.ts';
import { parametersAmong } from './mpi-parameters.ts';

interface Need {
  what: string;
  path: string;
  mode: number;
  remedy: string;
}

export interface Answers {
  files: FileFacts[];
  facts?: HostFacts;
  /** Why the keeper went; `missing` if it was not there to start. */
  loss?: string;
}

interface Problem {
  host: string;
  /** Follows the names of the hosts that have it. */
  text: string;
  detail?: string;
  remedy: string;
}

const LEAST_CONNECT_SECONDS = 5;
const SHARE_FILE =
  'Put it on a file system that all hosts share, or copy it to the same path there.';
const SHARE_CACHE = 'Set HPCR_CACHE_DIR to a folder that all hosts share.';

/** A short time limit shortens the wait too, though not below what a healthy host may need. */
export function connectSeconds(job: Job): number {
  return Math.min(
    Number(job.settings['launch.connect_timeout']),
    Math.max(job.timeoutSeconds ?? Infinity, LEAST_CONNECT_SECONDS),
  );
}

/** Open MPI silently does without a rules file that a host lacks. */
function rulesFiles({ settings, engine }: Job): string[] {
  if (engine.family !== 'openmpi') return [];
  return parametersAmong(settings).flatMap(
    ([name, value]) => rulesNamedBy(name, value)?.path ?? [],
  );
}

export function needsOf(job: Job): Need[] {
  const {
    command: [program = ''],
    native,
    engine,
  } = job;
  const { X_OK, R_OK } = constants;
  const shareMpi = 'Install the same MPI at the same path on every host.';
  return [
    { what: 'the library', path: native.library, mode: R_OK, remedy: SHARE_CACHE },
    { what: "the MPI's library", path: engine.library, mode: R_OK, remedy: shareMpi },
    { what: 'the program', path: program, mode: X_OK, remedy: SHARE_FILE },
    ...rulesFiles(job).map((path) => ({
      what: 'the rules file',
      path,
      mode: R_OK,
      remedy: SHARE_FILE,
    })),
    {
      what: 'the working directory',
      path: process.cwd(),
      mode: X_OK,
      remedy: 'Start from a directory that all hosts have.',
    },
  ];
}

function unreachable(job: Job, keeper: Keeper, loss: string | undefined): Problem {
  const { host, channel, state } = keeper;
  const { allocation } = job.layout;
  const text = allocation ? "cannot be reached through Slurm's srun" : 'cannot be reached';
  if (state === 'done') {
    const remedy = 'Use an agent that passes on its input: ssh without -n, or docker exec with -i.';
    return { host, text, detail: 'the connection closed at once', remedy };
  }
  const silence = `no answer in ${formatSeconds(connectSeconds(job))} (${connectSeconds(job) === job.settings['launch.connect_timeout'] ? 'launch.connect_timeout' : 'under --timeout'})`;
  return {
    host,
    text,
    detail: loss ?? [silence, channel.complaint].filter(Boolean).join(': '),
    remedy: allocation
      ? `Check that job ${allocation.id} is still running, and that Slurm is 22.05 or later.`
      : `Check that \`${job.settings['launch.agent']} ${host} true\` works without a prompt, or leave the host out.`,
  };
}

function missingFile(host: string, need: Need, detail?: string): Problem {
  return { host, text: `cannot see ${need.what} ${need.path}`, detail, remedy: need.remedy };
}

function refuse(problems: readonly Problem[]): void {
  const lines = [...new Set(problems.map(({ text }) => text))].flatMap((kind) => {
    const alike = problems.filter(({ text }) => text === kind);
    const hosts = listed(alike.map(({ host }) => host));
    return alike
      .slice(0, 1)
      .map(({ detail, remedy }) => `${hosts} ${kind}${detail ? `: ${detail}` : ''}. ${remedy}`);
  });
  if (lines.length > 0) throw new Refusal(lines.join('\n'));
}

/** Hosts with disks of their own are where a stale copy hides. */
function warnOfOtherCopies(needs: readonly Need[], answers: ReadonlyMap<Keeper, Answers>): void {
  const [here, ...others] = answers;
  for (const [index, { what, path }] of needs.entries()) {
    const differing = others.filter(
      ([, { files }]) => files[index]?.bytes !== here?.[1].files[index]?.bytes,
    );
    if (differing.length > 0)
      notice(
        `${what} ${path} is another file on ${listed(differing.map(([{ host }]) => host))} than here: its size differs`,
      );
  }
}

function firstProblem(
  job: Job,
  needs: readonly Need[],
  keeper: Keeper,
  { files, facts, loss }: Answers,
): Problem | undefined {
  if (loss === 'missing') return needs[0] && missingFile(keeper.host, needs[0]);
  if (!facts) return unreachable(job, keeper, loss);
  const index = files.findIndex(({ problem }) => problem);
  return needs[index] && missingFile(keeper.host, needs[index], files[index]?.problem);
}

/** The first of `answers` are this host's. */
export function checkHosts(
  job: Job,
  needs: readonly Need[],
  answers: ReadonlyMap<Keeper, Answers>,
): void {
  refuse([...answers].flatMap(([keeper, own]) => firstProblem(job, needs, keeper, own) ?? []));
  warnOfOtherCopies(needs, answers);
}
