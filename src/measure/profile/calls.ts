// Each function's calls, over the ranks.
import { greatest, least, total } from '../../analysis/sums.ts';
import type { FunctionTally, PathTally, RankProfile, Tally } from '../../launch/rank-profile.ts';
import type { FunctionCalls } from '../../records/schema.ts';

export interface CountedRank {
  rank: number;
  host: string;
  profile: RankProfile;
}

interface Sums {
  count: number[];
  bytes: number[];
  ns: number[];
  paths: Map<string, PathTally>;
  sizes: Map<number, number>;
}

function inSeconds({ count, bytes, ns }: Tally): { count: number; bytes: number; seconds: number } {
  return { count, bytes, seconds: ns / 1e9 };
}

function add(sums: Sums, at: number, tally: FunctionTally): void {
  sums.count[at] = tally.count;
  sums.bytes[at] = tally.bytes;
  sums.ns[at] = tally.ns;
  for (const [bytes, count] of tally.sizes ?? [])
    sums.sizes.set(bytes, (sums.sizes.get(bytes) ?? 0) + count);
  for (const path of tally.paths ?? []) {
    const sum = sums.paths.get(path.name) ?? { ...path, count: 0, bytes: 0, ns: 0 };
    sum.count += path.count;
    sum.bytes += path.bytes;
    sum.ns += path.ns;
    sums.paths.set(path.name, sum);
  }
}

function spreadOf(seconds: number[], ranks: readonly CountedRank[]): FunctionCalls['spread'] {
  const where = (value: number): { rank: number; seconds: number } => ({
    rank: ranks[seconds.indexOf(value)]?.rank ?? 0,
    seconds: value,
  });
  return {
    least: where(least(seconds)),
    mean_seconds: total(seconds) / seconds.length,
    greatest: where(greatest(seconds)),
  };
}

function summarise(name: string, sums: Sums, ranks: readonly CountedRank[]): FunctionCalls {
  const paths = [...sums.paths.values()].toSorted((a, b) => b.count - a.count);
  const seconds = sums.ns.map((ns) => ns / 1e9);
  const sizes = [...sums.sizes].map(([bytes, count]) => ({ bytes, count }));
  return {
    name,
    ...inSeconds({ count: total(sums.count), bytes: total(sums.bytes), ns: total(sums.ns) }),
    accelerated: total(paths.filter((path) => path.accelerated).map((path) => path.count)),
    paths: paths.map((path) => ({
      name: path.name,
      accelerated: path.accelerated,
      ...inSeconds(path),
    })),
    spread: spreadOf(seconds, ranks),
    sizes: sizes.length > 0 ? sizes.toSorted((a, b) => a.bytes - b.bytes) : undefined,
    per_rank: { count: sums.count, bytes: sums.bytes, seconds },
  };
}

/** Functions, and the paths of each, with the most calls first. */
export function sumCalls(ranks: readonly CountedRank[]): FunctionCalls[] {
  const zeros = (): number[] => ranks.map(() => 0);
  const byName = new Map<string, Sums>();
  for (const [at, { profile }] of ranks.entries()) {
    for (const tally of profile.functions) {
      const sums = byName.get(tally.name) ?? {
        count: zeros(),
        bytes: zeros(),
        ns: zeros(),
        paths: new Map(),
        sizes: new Map(),
      };
      add(sums, at, tally);
      byName.set(tally.name, sums);
    }
  }
  return [...byName]
    .map(([name, sums]) => summarise(name, sums, ranks))
    .toSorted((a, b) => b.count - a.count);
}
