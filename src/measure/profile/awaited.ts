// The rank that the others wait for.
import { median } from '../../analysis/paired.ts';
import { greatest, sum, total } from '../../analysis/sums.ts';
import type { RankProfile } from '../../launch/rank-profile.ts';
import type { PerRank, RunRecord } from '../../records/schema.ts';

/** Less than this part of the wall time is noise. */
const LEAST_TELLING_SHARE = 0.05;

/** Ranks also wait for a late one in MPI_Finalize, which lies outside their wall time. */
function secondsInFinalize({ functions, threads }: RankProfile): number {
  const unfinished = threads.filter(
    (thread) => thread.isInside && thread.function === 'MPI_Finalize',
  );
  const finished = functions.filter(({ name }) => name === 'MPI_Finalize');
  return sum([...finished, ...unfinished], ({ ns }) => ns) / 1e9;
}

/** While a second thread waits in MPI, the rank may well be at work. */
function hasListener({ nsByThread, wallNs }: RankProfile): boolean {
  return nsByThread.slice(1).some((ns) => ns > LEAST_TELLING_SHARE * wallNs);
}

/** It works longest outside MPI, and most of the others spend that much more time inside. */
export function awaitedRank(
  { rank, wall_seconds, call_seconds }: PerRank,
  profiles: readonly RankProfile[] = [],
): RunRecord['awaited'] {
  if (rank.length < 2 || profiles.some(hasListener)) return null;
  const inFinalize = profiles.map(secondsInFinalize);
  const waiting = call_seconds.map((seconds, at) => seconds + (inFinalize[at] ?? 0));
  const working = wall_seconds.map((wall, at) => Math.max(0, wall - (call_seconds[at] ?? 0)));
  const busiest = working.indexOf(greatest(working));
  const lead = (values: readonly number[], at: number): number =>
    (values[at] ?? 0) - (values[busiest] ?? 0);
  const waits = rank.flatMap((_, at) =>
    at === busiest ? [] : Math.min(lead(waiting, at), -lead(working, at)),
  );
  const seconds = total(waits) / waits.length;
  const isTelling = Math.min(seconds, median(waits)) > LEAST_TELLING_SHARE * greatest(wall_seconds);
  return isTelling ? { rank: rank[busiest] ?? 0, seconds } : null;
}
