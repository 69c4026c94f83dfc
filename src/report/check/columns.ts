import type { CheckResult, CheckRow } from '../../measure/check/result.ts';
import type { Sheet } from '../sheet.ts';
import type { Column } from '../table.ts';
import { amountText, boundText, changeText, intervalText, spreadOf } from './figures.ts';

export function isComparison({ mode }: CheckResult): boolean {
  return mode === 'against' || mode === 'baseline';
}

const COMPARED: Column<CheckRow>[] = [
  { title: 'base', cell: (row) => amountText(row.base, row) },
  { title: 'now', cell: (row) => amountText(row.value, row) },
  { title: 'change', cell: ({ change }) => changeText(change) },
  { title: 'interval', cell: intervalText },
  { title: 'bound', cell: boundText },
  { title: 'launches', cell: (row) => `${row.base_launches}+${row.launches}` },
];

const MEASURED: Column<CheckRow>[] = [
  { title: 'value', cell: (row) => amountText(row.value, row) },
  { title: 'spread', cell: (row) => amountText(spreadOf(row), row) },
  { title: 'launches', cell: ({ launches }) => String(launches) },
];

/** What stands between a row's name and its verdict. */
export function figureColumns(result: CheckResult): Column<CheckRow>[] {
  return isComparison(result) ? COMPARED : MEASURED;
}

const FIELDS: readonly (keyof CheckRow)[] = [
  'job',
  'name',
  'quantity',
  'unit',
  'better',
  'verdict',
  'base',
  'value',
  'spread',
  'change',
  'low',
  'high',
  'bound',
  'base_launches',
  'launches',
  'reason',
];

export function checkSheet({ rows, failures }: CheckResult): Sheet {
  const failureOf = (row: CheckRow): string | null =>
    failures.find(({ job }) => job === row.job)?.kind ?? null;
  return {
    columns: [...FIELDS, 'failure'],
    rows: rows.map((row) => [...FIELDS.map((field) => row[field]), failureOf(row)]),
  };
}
