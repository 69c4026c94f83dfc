// Each rank's time, and who sent what to whom.
import type { RankProfile } from '../../launch/rank-profile.ts';
import { isStartOrEnd } from '../../records/functions.ts';
import type { PerRank, RunRecord, Traffic } from '../../records/schema.ts';
import type { CountedRank } from './calls.ts';

/** Less waiting than this part of the wall time is noise. */
const LEAST_TELLING_WAIT = 0.05;

function nsInCalls({ functions, threads, wasPaused }: RankProfile): number {
  const unfinished = threads.filter(({ isInside }) => isInside && !wasPaused);
  return [...functions, ...unfinished.map((thread) => ({ name: thread.function, ns: thread.ns }))]
    .filter(({ name }) => !isStartOrEnd(name))
    .reduce((sum, { ns }) => sum + ns, 0);
}

export function timeByRank(ranks: readonly CountedRank[], hosts: readonly string[]): PerRank {
  const hostIndex = new Map(hosts.map((name, at) => [name, at]));
  return {
    rank: ranks.map(({ rank }) => rank),
    host: ranks.map(({ host }) => hostIndex.get(host) ?? 0),
    wall_seconds: ranks.map(({ profile }) => profile.wallNs / 1e9),
    call_seconds: ranks.map(({ profile }) => nsInCalls(profile) / 1e9),
  };
}

/** The rank that works longest outside MPI, if the others spend that much more time inside it. */
export function awaitedRank({ rank, wall_seconds, call_seconds }: PerRank): RunRecord['awaited'] {
  if (rank.length < 2) return null;
  const working = wall_seconds.map((wall, at) => Math.max(0, wall - (call_seconds[at] ?? 0)));
  const busiest = working.indexOf(working.reduce((a, b) => Math.max(a, b)));
  const othersLead = (values: readonly number[]): number =>
    values.reduce((sum, value) => sum + value - (values[busiest] ?? 0), 0) / (values.length - 1);
  const seconds = Math.min(othersLead(call_seconds), -othersLead(working));
  const isTelling = seconds > LEAST_TELLING_WAIT * (wall_seconds[busiest] ?? 0);
  return isTelling ? { rank: rank[busiest] ?? 0, seconds } : null;
}

export function sumTraffic(ranks: readonly CountedRank[], size: number): Traffic {
  const unlisted = { messages: 0, bytes: 0 };
  const pairs = new Map<number, typeof unlisted>();
  const add = (from: number, to: number, messages: number, bytes: number): void => {
    const isListed = from >= 0 && to >= 0;
    const sum = isListed ? (pairs.get(from * size + to) ?? { messages: 0, bytes: 0 }) : unlisted;
    sum.messages += messages;
    sum.bytes += bytes;
    if (isListed) pairs.set(from * size + to, sum);
  };
  for (const { rank, profile } of ranks) {
    for (const [peer, messages, bytes] of profile.sent) add(rank, peer, messages, bytes);
    for (const [peer, messages, bytes] of profile.fetched) add(peer, rank, messages, bytes);
  }
  const sorted = [...pairs].toSorted(([a], [b]) => a - b);
  return {
    from: sorted.map(([key]) => Math.floor(key / size)),
    to: sorted.map(([key]) => key % size),
    messages: sorted.map(([, { messages }]) => messages),
    bytes: sorted.map(([, { bytes }]) => bytes),
    unlisted,
  };
}
