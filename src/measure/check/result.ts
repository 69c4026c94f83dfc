// What `hpcrun check` found, as --json prints it.
import type { Verdict } from '../../analysis/verdict.ts';
import type { Better } from '../../settings/jobs/spec.ts';

export type RowVerdict = Verdict | 'improvement';

/**
 * `time`: a program's, from MPI_Init to MPI_Finalize. `metric`: what it printed. Of a benchmark:
 * `call`, the time of one call; `host`, that of the host MPI's; `ratio`, the first over the second.
 */
export type Quantity = 'time' | 'metric' | 'call' | 'host' | 'ratio';

/** Changes are fractions of the value: 0.25 is 25% higher, whichever way is better. Null is not known. */
export interface CheckRow {
  job: string;
  /** Unique, and the same from one check to the next: `solver`, `small: allreduce 8 B, host`. */
  name: string;
  quantity: Quantity;
  /** `s`, `us`, `x` for a ratio, or the job's own, which may be empty. */
  unit: string;
  better: Better;
  /** Null where nothing was to be compared: with --save, or with nothing to compare against. */
  verdict: RowVerdict | null;
  /** Medians over the launches. */
  base: number | null;
  value: number | null;
  /** Half the distance between the quartiles of the launches' values, in the unit. */
  spread: number | null;
  change: number | null;
  low: number | null;
  high: number | null;
  /** The change beyond which the row is a regression; below 0 where higher is better. */
  bound: number;
  base_launches: number;
  launches: number;
  /** Why it is inconclusive, and what to do. Many rows may share one. */
  reason: string | null;
}

export interface JobFailure {
  job: string;
  /** Where it happened: in the working tree, or in the revision of --against. */
  side: 'current' | 'base';
  kind: 'build' | 'refusal' | 'crash' | 'wrong_result' | 'no_metric' | 'timeout';
  message: string;
  /** The end of what the job or its build printed. */
  output: string;
}

export interface CheckResult {
  format: 1;
  kind: 'check';
  /** `measure` has nothing to compare against. */
  mode: 'against' | 'baseline' | 'save' | 'measure';
  /** A job that crashes or is wrong in the working tree is a regression; other failures are inconclusive. */
  verdict: Verdict;
  exit_code: number;
  /** Set by --fail-on-inconclusive. */
  fails_on_inconclusive: boolean;
  /** The git ref or the baseline's file, as the user named it, and its commit. Null in `measure`. */
  base: { name: string; commit: string | null } | null;
  git: { commit: string; dirty: boolean | null } | null;
  machine: { host: string; cpu: string; cores: number };
  started_at: string;
  /** As a fraction. A job may have its own. */
  threshold: number;
  budget_seconds: number;
  /** Spent on launches. */
  seconds: number;
  launches: number;
  /** A failed job has at least one row, whose reason is the failure's message. */
  rows: CheckRow[];
  failures: JobFailure[];
  /** Sentences about the whole check, such as rows that the baseline has and the jobs no longer do. */
  notes: string[];
}
