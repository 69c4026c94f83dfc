// The figures of one function, of several together, and of one rank.
import { sum } from '../../analysis/sums.ts';
import { isStartOrEnd } from '../../records/functions.ts';
import type { FunctionCalls } from '../../records/schema.ts';
import { columnsOf, costliestFirst, type Profile, shareOf } from './profile.ts';

export interface FunctionRow {
  name: string;
  count: number;
  /** Null for a function that hpcrun does not serve. */
  accelerated: number | null;
  bytes: number;
  seconds: number;
  share: number | null;
  spread?: FunctionCalls['spread'];
}

export function functionShare(
  { name, seconds }: Pick<FunctionCalls, 'name' | 'seconds'>,
  wall: number | null,
): number | null {
  return isStartOrEnd(name) ? null : shareOf(seconds, wall);
}

export function rowOf({ wall }: Profile, calls: FunctionCalls): FunctionRow {
  return {
    ...calls,
    accelerated: calls.paths.length > 0 ? calls.accelerated : null,
    share: functionShare(calls, wall),
  };
}

function jointSpread(profile: Profile, functions: readonly FunctionCalls[]): FunctionRow['spread'] {
  const columns = functions.flatMap((calls) => columnsOf(profile, calls) ?? []);
  if (columns.length === 0 || columns.length < functions.length) return undefined;
  const times = profile.ranks.map(({ rank }) => ({ rank, seconds: 0 }));
  for (const { seconds } of columns)
    times.forEach((time, at) => (time.seconds += seconds[at] ?? 0));
  return {
    least: times.reduce((a, b) => (b.seconds < a.seconds ? b : a)),
    mean_seconds: sum(times, ({ seconds }) => seconds) / times.length,
    greatest: times.reduce((a, b) => (b.seconds > a.seconds ? b : a)),
  };
}

export function jointRow(
  profile: Profile,
  name: string,
  functions: readonly FunctionCalls[],
): FunctionRow {
  const total = (field: 'count' | 'accelerated' | 'bytes' | 'seconds'): number =>
    sum(functions, (calls) => calls[field]);
  return {
    name,
    count: total('count'),
    accelerated: functions.some(({ paths }) => paths.length > 0) ? total('accelerated') : null,
    bytes: total('bytes'),
    seconds: total('seconds'),
    share: shareOf(total('seconds'), profile.wall),
    spread: jointSpread(profile, functions),
  };
}

/** Without the functions that the rank never called. */
export function rowsOfRank(profile: Profile, rank: number): FunctionRow[] {
  const at = profile.ranks.findIndex((one) => one.rank === rank);
  const rows = profile.record.calls.flatMap((calls) => {
    const columns = columnsOf(profile, calls);
    const [count, bytes = 0, seconds = 0] = [
      columns?.count[at],
      columns?.bytes[at],
      columns?.seconds[at],
    ];
    if (!count) return [];
    const share = functionShare({ name: calls.name, seconds }, profile.ranks[at]?.wall ?? null);
    return {
      name: calls.name,
      count,
      accelerated: null,
      bytes,
      seconds,
      share,
      spread: calls.spread,
    };
  });
  return costliestFirst(rows);
}
