// Benchmarks are judged row by row.
import { independentRatio } from '../../analysis/independent.ts';
import { median } from '../../analysis/paired.ts';
import { type Finding, judgeRatio, verdictOf } from '../../analysis/verdict.ts';
import { counted } from '../../base/units.ts';
import {
  changeOf,
  type ComparedRow,
  failureOf,
  type Judgement,
  slowerBeyond,
} from './comparison.ts';
import { type BenchmarkRecord, type Pair, pairUp, timingsOf } from './series.ts';

/** The tools print hundredths of a microsecond, so 0.01 against 0.02 may be rounding. */
const PRINTED_STEP_US = 0.0101;
const FINDINGS: readonly Finding[] = ['slower', 'unsure', 'same', 'faster'];

function rowOf(pair: Pair, threshold: number, stepUs: number): ComparedRow {
  const { name, variant, ranks, bytes } = pair;
  const [before = [], after = []] = [pair.a, pair.b].map((side) =>
    side.flatMap(({ samples }) => samples),
  );
  const a = before.length > 0 ? median(before) : null;
  const b = after.length > 0 ? median(after) : null;
  const row = {
    name,
    variant,
    ranks,
    bytes,
    unit: 'us' as const,
    a,
    b,
    change: null,
    change_low: null,
    change_high: null,
  };
  if (a === null || b === null) return { ...row, status: a === null ? 'only_b' : 'only_a' };
  if (!before.concat(after).every((time) => time > 0))
    return { ...row, status: b >= 0 && a >= 0 && b <= a + stepUs ? 'same' : 'unsure' };
  const ratio = independentRatio(after, before);
  const finding = judgeRatio(ratio, threshold);
  return {
    ...row,
    change: changeOf(ratio.value),
    change_low: ratio.isInterval ? changeOf(ratio.low) : null,
    change_high: ratio.isInterval ? changeOf(ratio.high) : null,
    status: finding === 'slower' && b - a < stepUs ? 'unsure' : finding,
  };
}

/** Rows that a file lost matter only where the other side has them. */
function flawOf(record: BenchmarkRecord, side: string, lacksRows: boolean): string | undefined {
  const lost = record.kind === 'import' && lacksRows ? record.skipped?.[0] : undefined;
  return (
    failureOf(record, side) ??
    (lost && `${side} is incomplete: at line ${lost.line}, ${lost.reason}`)
  );
}

function reasonOf(findings: readonly Finding[], threshold: number): string {
  const beyond = slowerBeyond(threshold);
  const count = (finding: Finding): number => findings.filter((one) => one === finding).length;
  const common = counted(findings.length, 'common row');
  if (findings.length === 0) return 'A and B have no row in common';
  if (count('slower') > 0) return `B is ${beyond} in ${count('slower')} of ${common}`;
  if (count('unsure') > 0)
    return `B may be ${beyond} in ${count('unsure')} of ${common}, but noise could explain it`;
  return `B is not ${beyond} in the ${common}${count('faster') > 0 ? `, and is faster in ${count('faster')}` : ''}`;
}

function notesOf(
  records: readonly BenchmarkRecord[],
  pairs: readonly Pair[],
  rows: readonly ComparedRow[],
): string[] {
  const common = rows.filter(({ a, b }) => a !== null && b !== null);
  const single = common.filter(({ change_low }) => change_low === null).length;
  const sides = pairs.flatMap(({ a, b }) => [a[0] ?? [], b[0] ?? []].flat());
  const tools = new Set(
    records.map((record) => (record.kind === 'bench' ? '' : record.source.tool)),
  );
  const scope =
    single === common.length
      ? 'There is no interval'
      : `${counted(single, 'row')} without an interval`;
  return [
    single > 0 && `${scope}: the samples are too few, so noise and change cannot be told apart.`,
    single < common.length &&
      "Intervals are 95%, row by row. One launch's samples do not show the noise between launches.",
    tools.size > 1 && 'The two tools time calls in different ways, which is part of every change.',
    pairs.some(({ bytes, a, b }) => a.concat(b).some((timing) => timing.bytes !== bytes)) &&
      "Sizes are one rank's block; one of the files prints the sum of all blocks.",
    common.length < rows.length &&
      sides.some(({ ranks }) => ranks === null) &&
      'A file has no rank count; more rows may match if --ranks gives it.',
  ].filter((note) => note !== false);
}

export function compareBenchmarks(
  a: BenchmarkRecord,
  b: BenchmarkRecord,
  threshold: number,
): Judgement {
  const pairs = pairUp(timingsOf(a), timingsOf(b));
  const stepUs = a.kind === 'import' || b.kind === 'import' ? PRINTED_STEP_US : 0;
  const rows = pairs.map((pair) => rowOf(pair, threshold, stepUs));
  const findings = rows.flatMap(
    ({ status }) => FINDINGS.find((finding) => finding === status) ?? [],
  );
  const has = (status: ComparedRow['status']): boolean => rows.some((row) => row.status === status);
  const flaws = [flawOf(a, 'A', has('only_b')), flawOf(b, 'B', has('only_a'))].filter(
    (flaw) => flaw !== undefined,
  );
  const verdict = verdictOf(findings);
  const lone = rows.length - findings.length;
  const aside = findings.length > 0 && lone > 0 ? [`${counted(lone, 'row')} on one side only`] : [];
  return {
    verdict: verdict === 'pass' && flaws.length > 0 ? 'inconclusive' : verdict,
    reason: [...flaws, reasonOf(findings, threshold), ...aside].join('; '),
    rows,
    notes: notesOf([a, b], pairs, rows),
  };
}
