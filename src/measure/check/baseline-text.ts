// A baseline as JSON that diffs well: a fixed order, and one row a line.
import type { Baseline, SavedJob } from './baseline-schema.ts';

const DIGITS = 4;
const json = JSON.stringify;

/** Counts, and values that every launch repeats, are exact and must still be when read. */
function numbers(values: readonly number[]): string {
  const isConstant = values.length > 1 && values.every((value) => value === values[0]);
  const rounded = values.map((value) =>
    isConstant || Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS)),
  );
  return `[${rounded.map((value) => json(value)).join(', ')}]`;
}

function block(brackets: '{}' | '[]', items: readonly string[]): string {
  if (items.length === 0) return brackets;
  return `${brackets[0]}\n${items.join(',\n').replace(/(?<=^|\n)/g, '  ')}\n${brackets[1]}`;
}

function sortedObject<Value>(
  object: Record<string, Value>,
  show: (value: Value) => string,
): string {
  const entries = Object.entries(object).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return block(
    '{}',
    entries.map(([key, value]) => `${json(key)}: ${show(value)}`),
  );
}

function jobText({ name, conditions, gauges, rows }: SavedJob): string {
  const lines = rows.map(
    (row) =>
      `{ "name": ${json(row.name)}, "unit": ${json(row.unit)}, "samples": ${numbers(row.samples)} }`,
  );
  return block('{}', [
    `"name": ${json(name)}`,
    `"conditions": ${sortedObject(conditions, json)}`,
    `"gauges": ${sortedObject(gauges, numbers)}`,
    `"rows": ${block('[]', lines)}`,
  ]);
}

export function baselineText(baseline: Baseline): string {
  const head = (['format', 'kind', 'hpcrun', 'saved_at', 'commit'] as const).map(
    (key) => `"${key}": ${json(baseline[key])}`,
  );
  const jobs = baseline.jobs.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(jobText);
  return `${block('{}', [...head, `"jobs": ${block('[]', jobs)}`])}\n`;
}
