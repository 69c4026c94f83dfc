// What the keepers saw; native/rank/report.c writes it.
import type { FunctionCalls } from '../records/schema.ts';

export interface Tally {
  name: string;
  path: string;
  accelerated: boolean;
  count: number;
  bytes: number;
  ns: number;
}

export interface RankEntry {
  rank: number;
  /** As far as the library saw; `before_mpi` without it. */
  phase: 'before_mpi' | 'in_init' | 'in_mpi' | 'finalized';
  /** How often it has entered MPI_Init: a script may run several programs in turn. */
  inits: number;
  toldToStop: boolean;
  /** The launcher's process that started it died first. */
  orphaning?: { ns: number };
  worldSize: number;
  mpiNs: number;
  /** Missing if hpcr-rank was killed too. */
  end?: { ns: number; code: number; signal: number };
  abort?: { ns: number; code: number };
  /** Set if Open MPI loaded HAN. The rival is the best of its other collectives. */
  han?: { priority: number; rivalPriority: number };
  simd: string;
  refusal: string;
  tallies: Tally[];
}

export interface RankReport extends RankEntry {
  host: string;
}

export interface JobReport {
  /** How many ranks were asked for. */
  size: number;
  launcherStatus: number;
  /** Those that started, in order. */
  ranks: RankReport[];
  /** The first host whose keeper went while the job ran. */
  lost?: { host: string; reason: string; ns: number };
  /** Set if the job's output could not be written. */
  unwritable?: { reason: string; hasReaderGone: boolean };
  /** Set if the launcher stopped starting ranks; `hosts` are the remote ones that got none. */
  stall?: { hosts: string[]; seconds: number };
}

function groupBy(tallies: readonly Tally[], key: 'name' | 'path'): [string, Tally[]][] {
  const names = new Set(tallies.map((tally) => tally[key]));
  return [...names].map((name) => [name, tallies.filter((tally) => tally[key] === name)]);
}

function total(tallies: readonly Tally[]): { count: number; bytes: number; seconds: number } {
  const sum = (field: 'count' | 'bytes' | 'ns'): number =>
    tallies.reduce((soFar, tally) => soFar + tally[field], 0);
  return { count: sum('count'), bytes: sum('bytes'), seconds: sum('ns') / 1e9 };
}

/** Functions, and the paths of each, with the most calls first. */
export function sumCalls(report: JobReport): FunctionCalls[] {
  const all = report.ranks.flatMap((rank) => rank.tallies);
  const functions = groupBy(all, 'name').map(([name, tallies]) => ({
    name,
    ...total(tallies),
    accelerated: total(tallies.filter((tally) => tally.accelerated)).count,
    paths: groupBy(tallies, 'path')
      .map(([path, same]) => ({
        name: path,
        accelerated: same.some((tally) => tally.accelerated),
        ...total(same),
      }))
      .toSorted((a, b) => b.count - a.count),
  }));
  return functions.toSorted((a, b) => b.count - a.count);
}

/** Where the ranks really ran. */
export function countByHost({ ranks }: JobReport): { name: string; ranks: number }[] {
  const counts = new Map<string, number>();
  for (const { host } of ranks) counts.set(host, (counts.get(host) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, ranks: count }));
}
