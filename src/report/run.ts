import type { ChalkInstance } from 'chalk';
import { formatBytes, formatSeconds } from '../base/units.ts';
import type { FunctionCalls, RunRecord } from '../records/schema.ts';
import { explainFallback } from './fallbacks.ts';
import { type Column, renderTable } from './table.ts';

interface Row {
  name: string;
  count: number;
  accelerated: number;
  bytes: number;
  seconds: number;
  note: string;
}

function rowsOf(calls: FunctionCalls): Row[] {
  const paths = calls.paths.map((path) => ({
    ...path,
    name: `  ${path.accelerated ? path.name : 'host'}`,
    accelerated: path.accelerated ? path.count : 0,
    note: path.accelerated ? '' : explainFallback(path.name),
  }));
  return [{ ...calls, note: '' }, ...paths];
}

function totalOf(calls: readonly FunctionCalls[]): Row {
  const sum = (field: Exclude<keyof Row, 'name' | 'note'>): number =>
    calls.reduce((soFar, one) => soFar + one[field], 0);
  return {
    name: 'total',
    count: sum('count'),
    accelerated: sum('accelerated'),
    bytes: sum('bytes'),
    seconds: sum('seconds'),
    note: '',
  };
}

/** The costliest first. */
function allRows(calls: readonly FunctionCalls[]): Row[] {
  const rows = calls.toSorted((a, b) => b.seconds - a.seconds).flatMap(rowsOf);
  return calls.length > 1 ? [...rows, totalOf(calls)] : rows;
}

function columns({ mpi_seconds }: RunRecord): Column<Row>[] {
  const share = (row: Row): string =>
    mpi_seconds ? `${Math.min(100, (100 * row.seconds) / mpi_seconds).toFixed(1)}%` : '-';
  return [
    { title: 'function', cell: (row) => row.name, align: 'left' },
    { title: 'calls', cell: (row) => String(row.count) },
    { title: 'accelerated', cell: (row) => String(row.accelerated) },
    { title: 'bytes', cell: (row) => formatBytes(row.bytes) },
    { title: 'time', cell: (row) => formatSeconds(row.seconds) },
    { title: 'share', cell: share },
    { title: '', cell: (row) => row.note, align: 'left' },
  ];
}

export function renderRun(record: RunRecord, paint: ChalkInstance): string[] {
  if (record.plain) return ["Nothing was counted: the job ran without hpcrun's library."];
  if (record.counted_ranks === 0)
    return ["Nothing was counted: no rank called MPI_Init through hpcrun's library."];
  if (record.calls.length === 0)
    return ['No collective that hpcrun serves completed, and other functions are not counted.'];
  const ranks =
    record.counted_ranks < record.ranks
      ? `the ${record.counted_ranks} of ${record.ranks} ranks that had the library`
      : 'all ranks';
  const share =
    record.mpi_seconds === null
      ? 'The job did not finish, so these are the calls up to its end.'
      : 'The share is of the time from MPI_Init to MPI_Finalize.';
  return [
    ...renderTable(columns(record), allRows(record.calls), paint),
    '',
    `Summed over ${ranks}. ${share}`,
  ];
}
