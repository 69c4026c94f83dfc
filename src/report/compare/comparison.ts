// Two records side by side. This is also what --json prints.
import type { Finding, Verdict } from '../../analysis/verdict.ts';
import type { StoredRecord } from '../../records/schema.ts';

export interface ComparedRow {
  name: string;
  variant: string | null;
  /** Null unless it takes them to tell rows apart. */
  ranks: number | null;
  bytes: number | null;
  unit: 'us' | 's';
  a: number | null;
  b: number | null;
  /** Of B against A, as fractions: 1 is twice the time. */
  change: number | null;
  change_low: number | null;
  change_high: number | null;
  /** Null for a row that is shown and not judged. */
  status: Finding | 'only_a' | 'only_b' | null;
  calls_a?: number | null;
  calls_b?: number | null;
}

export interface Difference {
  name: string;
  a: string | null;
  b: string | null;
}

export interface Judgement {
  verdict: Verdict;
  reason: string;
  rows: ComparedRow[];
  notes: string[];
}

export interface Side {
  /** As the user named it. */
  name: string;
  kind: string;
  subject: string;
  ranks: number | null;
}

export interface Comparison extends Judgement {
  /** B's failure or wrong result, which is a bad answer whatever the verdict. */
  failure: string | null;
  threshold: number;
  a: Side;
  b: Side;
  differences: Difference[];
}

/** Without the last digits' dust, so that twice the time is a change of exactly 1. */
export function changeOf(ratio: number): number | null {
  return Number.isFinite(ratio) ? Number((ratio - 1).toFixed(9)) + 0 : null;
}

export function slowerBeyond(threshold: number): string {
  return `slower by more than ${Number((100 * threshold).toPrecision(9))}%`;
}

export function failureOf(record: StoredRecord, side: string): string | undefined {
  if (record.kind === 'import') {
    const wrong = record.skipped?.find(({ cause }) => cause === 'wrong_result');
    return wrong && `${side} has a wrong result: at line ${wrong.line}, ${wrong.reason}`;
  }
  const { exit_code, failure } = record;
  return exit_code !== 0 || failure
    ? `${side} failed: ${failure ?? `exit ${exit_code}`}`
    : undefined;
}
