// The calls that went to the MPI's own functions, by reason.
import { sum } from '../../analysis/sums.ts';
import { groupedBy } from '../../base/grouped.ts';
import type { FunctionCalls } from '../../records/schema.ts';
import { costliestFirst, type Profile } from './profile.ts';

export interface Fallback {
  reason: string;
  count: number;
  seconds: number;
  functions: FunctionCalls[];
}

export function fallbacksOf({ functions }: Profile): Fallback[] {
  const paths = functions.flatMap((calls) =>
    calls.paths.filter((path) => !path.accelerated).map((path) => ({ calls, path })),
  );
  return costliestFirst(
    [...groupedBy(paths, ({ path }) => path.name)].map(([reason, own]) => ({
      reason,
      count: sum(own, ({ path }) => path.count),
      seconds: sum(own, ({ path }) => path.seconds),
      functions: own.map(({ calls }) => calls),
    })),
  );
}
