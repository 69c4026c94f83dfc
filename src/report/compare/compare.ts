import { Refusal } from '../../base/errors.ts';
import type { StoredRecord } from '../../records/schema.ts';
import { subjectOf } from '../../records/subject.ts';
import { compareBenchmarks } from './benchmarks.ts';
import { type Comparison, failureOf, type Judgement, type Side } from './comparison.ts';
import { differencesOf } from './differences.ts';
import { compareRuns } from './runs.ts';

export interface Named {
  name: string;
  record: StoredRecord;
}

function sideOf({ name, record }: Named): Side {
  return { name, kind: record.kind, subject: subjectOf(record), ranks: record.ranks };
}

function judge(a: Named, b: Named, threshold: number): Judgement {
  if (a.record.kind === 'run' && b.record.kind === 'run')
    return compareRuns(a.record, b.record, threshold);
  if (a.record.kind !== 'run' && b.record.kind !== 'run')
    return compareBenchmarks(a.record, b.record, threshold);
  const [run, benchmark] = a.record.kind === 'run' ? [a, b] : [b, a];
  throw new Refusal(
    `${run.name} is a program's run and ${benchmark.name} a benchmark's results, which have nothing in common; name two of one sort`,
  );
}

/** B against A. */
export function compareRecords(a: Named, b: Named, threshold: number): Comparison {
  const { verdict, reason, rows, notes } = judge(a, b, threshold);
  const differences = differencesOf(a.record, b.record);
  const failure = failureOf(b.record, 'B') ?? null;
  return {
    verdict,
    reason,
    failure,
    threshold,
    a: sideOf(a),
    b: sideOf(b),
    differences,
    rows,
    notes,
  };
}
