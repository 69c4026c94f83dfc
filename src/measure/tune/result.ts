// What `hpcrun tune --json` prints. Fields may be added.
import type { Collective } from '../../settings/collectives.ts';
import type { Arena } from './contender.ts';

/** A median over launches, with its 95% interval. */
export interface Factor {
  value: number;
  low: number;
  high: number;
  launches: number;
}

export interface TunedRule {
  name: Collective;
  /** Both ends count. */
  from_bytes: number;
  to_bytes: number;
  /** With its options, as the rules file has it. */
  algorithm: string;
  speedup: Factor;
}

export interface Dropped {
  arena: Arena;
  collective: Collective;
  bytes: number;
  candidate: string;
  reason: string;
}

/** Where earlier rules were confirmed to be slower than the defaults; the worst size of a collective. */
export interface Recovery {
  file: string;
  name: Collective;
  bytes: number;
  slowdown: Factor;
}

export interface JobVerdict {
  name: string;
  /** Null if there were no rules to try, or too few launches. */
  speedup: Factor | null;
  confirmed: boolean;
}

export interface TuneResult {
  format: 1;
  kind: 'tune';
  ranks: number;
  nodes: number;
  machine: string;
  collectives: Collective[];
  budget_seconds: number;
  seconds: number;
  launches: number;
  /** Each way counts once for each size at which it was timed. */
  candidates: number;
  /** Null if the run came to its end. */
  cut_short: string | null;
  /** Null if nothing was written. */
  file: string | null;
  rules: TunedRule[];
  /** How many of the file's earlier rules were replaced, wholly or in part. */
  replaced: number;
  recovered: Recovery[];
  dropped: Dropped[];
  job: JobVerdict | null;
  open_mpi: { file: string; parameters: Record<string, string>; rules: TunedRule[] } | null;
  notes: string[];
}
