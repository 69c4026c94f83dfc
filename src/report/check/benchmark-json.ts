// For github-action-benchmark's customSmallerIsBetter. That action has one direction for a file, and
// alerts on the ratio of two values, so a row where higher is better goes in as its inverse.
import { printable } from '../../base/terminal.ts';
import type { CheckResult, CheckRow } from '../../measure/check/result.ts';
import { toJson } from '../json.ts';
import { launchesText } from './facts.ts';
import { amountText, isKnown, spreadOf } from './figures.ts';

interface Entry {
  name: string;
  unit: string;
  value: number;
  range: string | undefined;
  extra: string;
}

function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

function entryOf(row: CheckRow, cpu: string): Entry[] {
  if (!isKnown(row.value)) return [];
  const isInverse = row.better === 'higher';
  const value = isInverse ? 1 / row.value : row.value;
  if (!isKnown(value)) return [];
  const spread = spreadOf(row);
  const range = spread !== null && isInverse ? spread * value * value : spread;
  const median = `median of ${launchesText(row.launches)} on ${cpu}`;
  return [
    {
      name: printable(isInverse ? `${row.name} (inverse)` : row.name),
      unit: printable(isInverse ? `1/(${row.unit || 'value'})` : row.unit),
      value: rounded(value),
      range: isKnown(range) ? `± ${rounded(range)}` : undefined,
      extra: printable(isInverse ? `1 over ${amountText(row.value, row)}, the ${median}` : median),
    },
  ];
}

/** A failure in the base takes nothing from the working tree's values. */
export function benchmarkJson({ rows, failures, machine }: CheckResult): string {
  const failed = new Set(failures.filter(({ side }) => side === 'current').map(({ job }) => job));
  return toJson(rows.flatMap((row) => (failed.has(row.job) ? [] : entryOf(row, machine.cpu))));
}
