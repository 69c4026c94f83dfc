// The calls that went to the MPI's own functions, by reason.
import type { FunctionCalls } from '../../records/schema.ts';
import { costliestFirst, type Profile } from './profile.ts';

export interface Fallback {
  reason: string;
  count: number;
  seconds: number;
  functions: FunctionCalls[];
}

export function fallbacksOf({ functions }: Profile): Fallback[] {
  const byReason = new Map<string, Fallback>();
  for (const calls of functions) {
    for (const { name, count, seconds } of calls.paths.filter((path) => !path.accelerated)) {
      const fallback = byReason.get(name) ?? { reason: name, count: 0, seconds: 0, functions: [] };
      fallback.count += count;
      fallback.seconds += seconds;
      fallback.functions.push(calls);
      byReason.set(name, fallback);
    }
  }
  return costliestFirst([...byReason.values()]);
}
