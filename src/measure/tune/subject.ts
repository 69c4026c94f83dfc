// What is to be tuned: collectives by name, or those of one of the user's jobs.
import { dirname } from 'node:path';
import { Refusal } from '../../base/errors.ts';
import { notice } from '../../base/terminal.ts';
import { listed } from '../../base/units.ts';
import type { Job, JobOptions } from '../../launch/job.ts';
import { algorithmKey } from '../../settings/collectives.ts';
import type { JobSpec, ProgramSpec } from '../../settings/jobs/spec.ts';
import { ownPriority } from '../../settings/selection/judge.ts';
import { prepareBench } from '../bench.ts';
import { type BenchPlan, planBench } from '../bench-plan.ts';
import { Workshop } from '../check/prepare.ts';
import { seriesCalledBy } from './job-use.ts';
import { suitsHan } from './site.ts';

/** Larger calls would take most of a budget. */
const LARGEST_DEFAULT = 4 * 1024 ** 2;

export interface Wish {
  names: readonly string[];
  sizes: string | undefined;
  job: { spec: JobSpec; file: string } | undefined;
  /** Without rules. */
  options: JobOptions;
}

export interface Subject {
  plan: BenchPlan;
  /** Runs the benchmark. */
  bench: Job;
  program?: { job: Job; spec: ProgramSpec };
}

function requireRulesToMatter(job: Job): void {
  const { layout, settings, plain } = job;
  if (layout.ranks < 2) throw new Refusal('one rank has no collectives to tune; pass -n 2 or more');
  const priority = ownPriority(settings);
  if (plain || priority === undefined) {
    const cause = plain ? "the job runs without hpcrun's library" : 'coll.priority is below 0';
    throw new Refusal(
      `no rule would have any effect, because ${cause}; change that, and for rules for Open MPI alone add --open-mpi FILE`,
    );
  }
  if (suitsHan(job) && Number(settings['han.priority']) > priority)
    throw new Refusal(
      'han.priority is above coll.priority, so calls go to HAN before they meet a rule; unset it, and the search tries HAN by itself',
    );
}

/** A forced algorithm comes before all rules. */
function withoutForced(plan: BenchPlan, { settings }: Job): BenchPlan {
  const keys = plan.series
    .map(({ name }) => algorithmKey(name))
    .filter((key) => settings[key] !== 'auto');
  const series = plan.series.filter(({ name }) => !keys.includes(algorithmKey(name)));
  const fact = `${listed(keys)} ${keys.length > 1 ? 'come' : 'comes'} before any rule`;
  if (series.length === 0)
    throw new Refusal(`there is nothing to tune: ${fact}; unset it, or set it to auto`);
  if (keys.length > 0) notice(`${fact}, so those calls are not tuned`);
  return { ...plan, series };
}

function withinDefault(plan: BenchPlan): BenchPlan {
  if (!plan.hasDefaultSizes) return plan;
  const series = plan.series.map(({ name, sizes }) => ({
    name,
    sizes: sizes.filter((bytes) => bytes <= LARGEST_DEFAULT),
  }));
  return { ...plan, series };
}

async function benchSubject(asked: BenchPlan, options: JobOptions): Promise<Subject> {
  const { plan, job } = await prepareBench(withinDefault(asked), options);
  requireRulesToMatter(job);
  return { plan: withoutForced(plan, job), bench: job };
}

/** `plan` narrows what the program calls, or names other sizes. */
async function programSubject(job: Job, spec: ProgramSpec, plan: BenchPlan): Promise<Subject> {
  requireRulesToMatter(job);
  notice(`running ${spec.name} once, to see what it calls`);
  const series = (await seriesCalledBy(job)).flatMap((called) => {
    const asked = plan.series.find(({ name }) => name === called.name);
    if (!asked) return [];
    return plan.hasDefaultSizes ? called : asked;
  });
  if (series.length === 0)
    throw new Refusal(
      `there is nothing to tune: ${spec.name} calls none of ${plan.series.map(({ name }) => name).join(', ')} with data`,
    );
  return {
    plan: withoutForced({ ...plan, series, hasDefaultSizes: false }, job),
    bench: { ...job, prefersCores: true },
    program: { job, spec },
  };
}

export async function prepareSubject({ names, sizes, job, options }: Wish): Promise<Subject> {
  const plan = planBench(names.length > 0 ? names : ['all'], { sizes });
  if (!job) return benchSubject(plan, options);
  const { spec, file } = job;
  if (spec.kind === 'bench') {
    const own = planBench(names.length > 0 ? names : spec.bench, {
      ...spec,
      sizes: sizes ?? spec.sizes,
    });
    return benchSubject(own, { ...options, ranks: options.ranks ?? spec.ranks });
  }
  const prepared = await new Workshop({ side: 'current', folder: dirname(file), options }).prepare(
    spec,
  );
  return programSubject(prepared.job, spec, plan);
}
