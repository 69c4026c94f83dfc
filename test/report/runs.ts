// Profiles made to order, summed by the code that sums real ones.
import { Chalk } from 'chalk';
import { sumCalls } from '../../src/measure/profile/calls.ts';
import { awaitedRank } from '../../src/measure/profile/awaited.ts';
import { sumTraffic, timeByRank } from '../../src/measure/profile/ranks.ts';
import { renderRun } from '../../src/report/profile/view.ts';
import { syntheticRun } from '../records/synthetic.ts';

const BASE = syntheticRun(1);

/** One rank's calls of a function. A path is [name, whether accelerated, its part of the calls]. */
export function calls(name: string, count: number, seconds: number, each = 0, ...paths) {
  const tally = (part: number) => ({
    count: count * part,
    bytes: count * each * part,
    ns: seconds * 1e9 * part,
  });
  return {
    name: `MPI_${name}`,
    ...tally(1),
    sizes: each > 0 ? [[2 ** Math.floor(Math.log2(each)), count]] : [],
    paths: paths.map(([path, accelerated, part = 1]) => ({
      name: path,
      accelerated,
      ...tally(part),
    })),
  };
}

/** Each rank runs for 10 s. */
export function runOf(
  functionsOf,
  { size = 4, hostOf = (_rank: number) => 'a', sentBy = (_rank: number) => [], ...changes } = {},
) {
  const ranks = Array.from({ length: size }, (_, rank) => ({
    rank,
    host: hostOf(rank),
    profile: {
      wallNs: 1e10,
      wasPaused: false,
      functions: functionsOf(rank),
      sent: sentBy(rank),
      fetched: [],
      threads: [],
    },
  }));
  const names = [...new Set(ranks.map(({ host }) => host))];
  const per_rank = timeByRank(ranks, names);
  return {
    ...BASE,
    ranks: size,
    counted_ranks: size,
    hosts: names.map((name) => ({ name, ranks: ranks.filter(({ host }) => host === name).length })),
    awaited: awaitedRank(per_rank),
    calls: sumCalls(ranks),
    per_rank,
    traffic: sumTraffic(ranks, size),
    ...changes,
  };
}

export function position(ranks: number[], place: string, seconds = 8) {
  return { ranks, place, function: /^MPI_\w+/.exec(place)?.[0] ?? null, seconds };
}

export function timedOut(...positions) {
  return {
    partial: true,
    exit_code: 124,
    failure: 'the time limit was reached',
    mpi_seconds: null,
    positions,
  };
}

export const shown = (record, view = {}) => renderRun(record, view, new Chalk({ level: 0 }));
