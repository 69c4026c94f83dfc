// Whether the ranks and their threads fit the hosts' cores, and how they are bound to them.
import { Refusal } from '../base/errors.ts';
import { notice } from '../base/terminal.ts';
import { counted } from '../base/units.ts';
import { isOpenMpi5 } from './adjustments.ts';
import { type Binding, isAllLocal, type Job, rankVariable } from './job.ts';
import type { Survey } from './survey.ts';

export interface CorePlan {
  /** Undefined leaves it to the launcher. */
  binding: Binding | undefined;
  coresPerRank: number;
  /** Some host has more ranks than hardware threads, so waiting ranks must yield. */
  isCrowded: boolean;
}

/** Ranks that compete for the same cores. */
interface Load {
  place: string;
  ranks: number;
  cores: number;
  threads: number;
  /** The launcher sees which cores are the job's. */
  canBind: boolean;
}

const MOST_RANKS_PER_CORE = 16;

/** The variable may be a list, whose first number is for the outermost parallel region. */
function threadsPerRank(job: Job): number {
  return Math.max(1, Number.parseInt(rankVariable(job, 'OMP_NUM_THREADS') ?? '', 10) || 1);
}

function allocatedLoads({ layout }: Job): Load[] {
  const cpus = new Map(layout.allocation?.nodes.map((node) => [node.name, node.cpus]));
  return layout.hosts.flatMap(({ name, ranks }) => {
    const cores = cpus.get(name);
    return cores && ranks
      ? { place: ` of ${name}`, ranks, cores, threads: cores, canBind: true }
      : [];
  });
}

/** Hosts that are containers of one machine count together too, and would bind onto one another. */
function surveyedLoads({ layout }: Job, survey: Survey): Load[] {
  const machines = new Map<string, Load>();
  const loads = layout.hosts.flatMap(({ name, ranks }): Load[] => {
    const facts = survey.get(name);
    if (!facts || ranks === 0) return [];
    const { bootId, cores, threads, online } = facts;
    const earlier = machines.get(bootId || name);
    machines.set(bootId || name, {
      place: ` that ${name} shares with other hosts`,
      ranks: ranks + (earlier?.ranks ?? 0),
      cores: online,
      threads: online,
      canBind: !earlier,
    });
    const place = isAllLocal(layout) ? '' : ` of ${name}`;
    return [{ place, ranks, cores, threads, canBind: threads >= online }];
  });
  return [...loads, ...[...machines.values()].filter(({ canBind }) => !canBind)];
}

function checkLoads(loads: readonly Load[], threads: number): void {
  const [worst] = loads.toSorted((a, b) => b.ranks / b.threads - a.ranks / a.threads);
  if (!worst || worst.ranks * threads <= worst.threads) return;
  const cores = `${worst.place ? 'the ' : ''}${counted(worst.cores, 'core')}${worst.place}`;
  if (worst.ranks > worst.threads * MOST_RANKS_PER_CORE)
    throw new Refusal(
      `${worst.ranks} ranks on ${cores} looks like a mistake; lower -n, or pass --oversubscribe`,
    );
  const [each, remedy] =
    threads > 1 ? [` of ${threads} threads`, '-n or OMP_NUM_THREADS'] : ['', '-n'];
  notice(
    `${counted(worst.ranks, 'rank')}${each} on ${cores}: they take turns, so times will be high. Lower ${remedy}, or pass --oversubscribe.`,
  );
}

/** Open MPI 5 fails a job in which one rank's cores would lie in two packages. */
function spansPackages(job: Job, survey: Survey, coresPerRank: number): boolean {
  return job.layout.hosts.some(({ name, ranks }) => {
    const facts = survey.get(name);
    const room = job.bind === 'hwthread' ? facts?.threads : facts?.cores;
    return (
      facts && room && Math.floor(room / facts.packages / coresPerRank) * facts.packages < ranks
    );
  });
}

/** Hosts that `survey` lacks, as in a dry run, are taken to have room. */
export function planCores(job: Job, survey: Survey, isBySrun: boolean): CorePlan {
  const threads = threadsPerRank(job);
  const surveyed = surveyedLoads(job, survey);
  const loads = job.layout.allocation ? allocatedLoads(job) : surveyed;
  if (!job.oversubscribe) checkLoads(loads, threads);
  const roomPerRank = loads.reduce(
    (least, load) =>
      Math.min(least, Math.floor(load[job.bind === 'hwthread' ? 'threads' : 'cores'] / load.ranks)),
    Infinity,
  );
  // Only srun knows which of a node's cores are the allocation's.
  const canBind = (isBySrun ? loads : surveyed).every((load) => load.canBind);
  const wanted = threads > 1 || job.prefersCores ? 'core' : undefined;
  const reserved = (isBySrun && job.layout.allocation?.cpusPerTask) || 1;
  const plan: CorePlan = {
    binding: job.bind ?? (canBind && roomPerRank >= threads ? wanted : 'none'),
    coresPerRank: Math.max(1, Math.min(Math.max(threads, reserved), roomPerRank)),
    isCrowded: loads.some((load) => load.ranks > load.threads),
  };
  if (
    !isWide(plan) ||
    isBySrun ||
    !isOpenMpi5(job) ||
    !spansPackages(job, survey, plan.coresPerRank)
  )
    return plan;
  if (job.bind)
    throw new Refusal(
      `Open MPI 5 cannot bind ranks of ${threads} threads here, as one would span two packages; pass --bind none, or change -n or OMP_NUM_THREADS`,
    );
  return { ...plan, binding: 'none' };
}

/** Each rank is bound to several cores or hardware threads. */
export function isWide({ binding, coresPerRank }: CorePlan): boolean {
  return coresPerRank > 1 && (binding === 'core' || binding === 'hwthread');
}
