// Each rank's time, and who sent what to whom.
import { sum } from '../../analysis/sums.ts';
import type { RankProfile } from '../../launch/rank-profile.ts';
import { isStartOrEnd } from '../../records/functions.ts';
import type { PerRank, Traffic } from '../../records/schema.ts';
import type { CountedRank } from './calls.ts';

function nsInCalls({ functions, threads, wasPaused }: RankProfile): number {
  const finished = functions.filter(({ name }) => !isStartOrEnd(name));
  const unfinished = threads.filter(
    (thread) => thread.isInside && !wasPaused && !isStartOrEnd(thread.function),
  );
  return sum([...finished, ...unfinished], ({ ns }) => ns);
}

/** After a rank has failed, the others wait until the launcher ends them, which is not the program's time. */
export function untilFailure(ranks: readonly CountedRank[], failedAfterNs: number): CountedRank[] {
  return ranks.map((rank) => {
    const { wallNs, threads, wasPaused } = rank.profile;
    const waitedNs = Math.max(0, ...threads.map(({ isInside, ns }) => (isInside ? ns : 0)));
    const lateNs = wasPaused ? 0 : Math.min(waitedNs, Math.max(0, wallNs - failedAfterNs));
    const earlier = threads.map((thread) => ({ ...thread, ns: Math.max(0, thread.ns - lateNs) }));
    return { ...rank, profile: { ...rank.profile, wallNs: wallNs - lateNs, threads: earlier } };
  });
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

export function sumTraffic(ranks: readonly CountedRank[], size: number): Traffic {
  const unlisted = { messages: 0, bytes: 0 };
  const pairs = new Map<number, typeof unlisted>();
  const add = (from: number, to: number, messages: number, bytes: number): void => {
    const isListed = from >= 0 && to >= 0;
    const pair = isListed ? (pairs.get(from * size + to) ?? { messages: 0, bytes: 0 }) : unlisted;
    pair.messages += messages;
    pair.bytes += bytes;
    if (isListed) pairs.set(from * size + to, pair);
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
