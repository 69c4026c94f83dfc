// What the rules of advice have in common.
import { sum } from '../../../analysis/sums.ts';
import { listed, shortened } from '../../../base/units.ts';
import type { FunctionCalls } from '../../../records/schema.ts';
import { roughShareText } from '../figures.ts';
import { columnsOf, perRank, type Profile, shareOf } from '../profile.ts';

export interface Finding {
  /** The share of the wall time that is at stake. */
  weight: number;
  text: string;
}

export type Rule = (profile: Profile) => Finding[];

export const NOTABLE_SHARE = 0.05;
export const LARGE_SHARE = 0.1;
export const DOMINANT_SHARE = 0.3;
/** Of one rank. Where calls are rarer, their time is not latency. */
const BUSY_CALLS_PER_SECOND = 5000;

export const SEND = /^MPI_(Send|[BRS]send|I[brs]?send|I?[Ss]endrecv(_replace)?)$/;
export const POINT_TO_POINT =
  /^MPI_(I?[brs]?send|I?m?recv|I?sendrecv(_replace)?|I?m?probe|(Wait|Test)(all|any|some)?|Start(all)?)$/i;

export function matching({ functions }: Profile, names: RegExp): FunctionCalls[] {
  return functions.filter(({ name }) => names.test(name));
}

export function namesOf(functions: readonly FunctionCalls[]): string {
  return listed(functions.map(({ name }) => shortened(name)));
}

export function callsOf(functions: readonly FunctionCalls[]): number {
  return sum(functions, ({ count }) => count);
}

/**
 * The share of the wall time that would remain with an even load. Waiting for a slow rank is no
 * fault of a function, and the slow rank's own time in it is free of that.
 */
export function costOf(profile: Profile, functions: readonly FunctionCalls[]): number {
  const { awaitedAt, ranks, wall } = profile;
  const seconds = sum(functions, (calls) => {
    const columns = columnsOf(profile, calls);
    const own = columns?.count[awaitedAt] ? columns.seconds[awaitedAt] : undefined;
    return own === undefined ? calls.seconds : Math.min(calls.seconds, own * ranks.length);
  });
  return shareOf(seconds, wall) ?? 0;
}

export function ofWallTime({ wall }: Profile, parts: readonly { seconds: number }[]): string {
  const share = shareOf(
    sum(parts, ({ seconds }) => seconds),
    wall,
  );
  return `${roughShareText(share)} of the wall time`;
}

export function meanWall(profile: Profile): number {
  return perRank(profile, profile.wall ?? 0);
}

export function isBusy(profile: Profile, functions: readonly FunctionCalls[]): boolean {
  return perRank(profile, callsOf(functions)) >= BUSY_CALLS_PER_SECOND * meanWall(profile);
}
