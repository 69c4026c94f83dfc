// What hpcr-job saw; native/rank/report.c writes it.
import type { FunctionCalls } from '../records/schema.ts';

export interface Tally {
  name: string;
  path: string;
  accelerated: boolean;
  count: number;
  bytes: number;
  ns: number;
}

export interface RankReport {
  /** As far as the library saw; `before_mpi` without it. */
  phase: 'before_mpi' | 'in_init' | 'in_mpi' | 'finalized';
  started: boolean;
  toldToStop: boolean;
  worldSize: number;
  mpiNs: number;
  /** Missing if hpcr-rank was killed too. */
  end?: { ns: number; code: number; signal: number };
  abort?: { ns: number; code: number };
  simd: string;
  refusal: string;
  tallies: Tally[];
}

export interface JobReport {
  launcherStatus: number;
  ranks: RankReport[];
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

export function sumCalls(report: JobReport): FunctionCalls[] {
  const all = report.ranks.flatMap((rank) => rank.tallies);
  return groupBy(all, 'name').map(([name, tallies]) => ({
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
}
