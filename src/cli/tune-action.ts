import { dirname } from 'node:path';
import { messageOf, Refusal } from '../base/errors.ts';
import { attempt, realPath } from '../base/files.ts';
import { currentInterruption } from '../base/interrupt.ts';
import { complain, endProgress, notice, paintFor, sayEachNoticeOnce } from '../base/terminal.ts';
import { listed, parseSeconds } from '../base/units.ts';
import { shellLineFor } from '../launch/dry-run.ts';
import { loadRules } from '../launch/selection.ts';
import { planBench } from '../measure/bench-plan.ts';
import { JobFailed } from '../measure/check/failure.ts';
import { inFolder } from '../measure/check/tree.ts';
import type { Arena } from '../measure/tune/contender.ts';
import { Destination } from '../measure/tune/destination.ts';
import { prepareSubject, type Wish } from '../measure/tune/subject.ts';
import { type Terms, Tuning } from '../measure/tune/tuning.ts';
import { renderTune } from '../report/tune.ts';
import type { Assignment } from '../settings/assignment.ts';
import { findJobs } from '../settings/jobs/read.ts';
import { fullPath } from '../settings/paths.ts';
import { anchored } from './anchored-flags.ts';
import { type JobFlags, readJobFlags } from './job-flags.ts';
import { print, printJson } from './output.ts';
import { readSettingFlags } from './setting-flags.ts';

export interface TuneFlags extends JobFlags {
  budget: string;
  output: string;
  sizes?: string;
  job?: string;
  openMpi?: string;
  json?: boolean;
}

/** Candidates are measured against the defaults, whatever rules are in force. */
const NO_RULES: Assignment = { key: 'coll.rules', text: '', origin: { source: 'default' } };

function parseBudget(text: string): number {
  try {
    return parseSeconds(text);
  } catch (error) {
    throw new Refusal(`--budget: ${messageOf(error)}`);
  }
}

function destinationOf(flag: string, name: string, arena: Arena): Destination {
  if (!name) throw new Refusal(`${flag} got an empty name, perhaps from an unset variable`);
  if (name.endsWith('/')) throw new Refusal(`${flag} takes a file, and ${name} names a folder`);
  return new Destination(fullPath(name), arena);
}

function isSameFile(a: string, b: string): boolean {
  return realPath(a) === realPath(b);
}

/** A name that is no collective's may be a job's. */
function readNames(
  words: readonly string[],
  flag: string | undefined,
): Pick<Wish, 'names' | 'job'> {
  const others = words.filter((word) => !attempt(() => planBench([word], {})));
  const known = others.length > 0 ? attempt(() => findJobs([]).jobs.map(({ name }) => name)) : [];
  const jobs = [
    ...new Set([
      ...others.filter((word) => known?.includes(word)),
      ...(flag === undefined ? [] : [flag]),
    ]),
  ];
  const names = words.filter((word) => !others.includes(word) || !jobs.includes(word));
  try {
    planBench(names, {});
  } catch (error) {
    const more = known
      ? ` Or name a job: ${listed(known)}.`
      : ' For a job of hpcrun.toml, use --job.';
    throw new Refusal(messageOf(error).replace('unknown benchmark', 'unknown collective') + more);
  }
  if (jobs.length > 1) throw new Refusal(`name one job at a time, not ${listed(jobs)}`);
  if (jobs.length === 0) return { names, job: undefined };
  const { path, jobs: specs } = findJobs(jobs);
  return { names, job: specs[0] && { spec: specs[0], file: path } };
}

function readTerms(flags: TuneFlags): Terms & { isInForce: boolean } {
  const budgetSeconds = parseBudget(flags.budget);
  if (flags.openMpi && isSameFile(fullPath(flags.openMpi), fullPath(flags.output)))
    throw new Refusal('-o and --open-mpi name the same file, and their forms differ; name two');
  const output = destinationOf('-o', flags.output, 'hpcrun');
  const openMpi =
    flags.openMpi === undefined
      ? undefined
      : destinationOf('--open-mpi', flags.openMpi, 'open_mpi');
  const settings = readSettingFlags(flags, process.env);
  const named = String(settings['coll.rules']);
  const isInForce = named !== '' && isSameFile(fullPath(named), output.path);
  return {
    budgetSeconds,
    output,
    openMpi,
    isInForce,
    inForce: isInForce ? undefined : loadRules(settings),
  };
}

function reportFailure({ message, output, kind }: JobFailed): void {
  complain(output ? `${message}\n${output.replace(/^/gm, '  | ')}` : message);
  process.exitCode = kind === 'refusal' || kind === 'timeout' ? 2 : 1;
}

async function run(
  wish: Wish,
  terms: Terms & { isInForce: boolean },
  flags: TuneFlags,
): Promise<void> {
  const tuning = new Tuning(await prepareSubject(wish), terms);
  if (flags.dryRun) {
    print(`${await shellLineFor(tuning.firstLaunch())}\n`);
    return;
  }
  const stop = await tuning.play().then(
    () => undefined,
    (error: unknown) =>
      currentInterruption() ?? (error instanceof Error ? error : new Error(String(error))),
  );
  endProgress();
  const result = tuning.conclude(stop?.message);
  if (result.file !== null || result.open_mpi || !stop || currentInterruption()) {
    if (flags.json) printJson(result);
    else print(`${renderTune(result, terms.isInForce, paintFor(1)).join('\n')}\n`);
  }
  if (result.file !== null && terms.inForce)
    notice(`coll.rules still names ${terms.inForce.path}, whose rules were not copied`);
  if (stop) throw stop;
}

export async function tune(words: readonly string[], flags: TuneFlags): Promise<void> {
  sayEachNoticeOnce();
  const { names, job } = readNames(words, flags.job);
  if (flags.dryRun && job?.spec.kind === 'program')
    throw new Refusal(
      '--dry-run has no line to print for a job, which must run to show what it calls',
    );
  if (flags.label !== undefined) notice('--label has no effect: a tuning stores no run');
  const terms = readTerms(flags);
  const own = anchored(flags);
  const options = readJobFlags({ ...own, assignments: [...(own.assignments ?? []), NO_RULES] });
  const wish = { names, job, sizes: flags.sizes, options };
  try {
    await inFolder(job ? dirname(job.file) : process.cwd(), () => run(wish, terms, flags));
  } catch (error) {
    if (!(error instanceof JobFailed)) throw error;
    reportFailure(error);
  }
}
