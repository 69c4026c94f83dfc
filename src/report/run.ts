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
    return ['No call of MPI_Allreduce completed, and other functions are not counted.'];
  const ranks =
    record.counted_ranks < record.ranks
      ? `the ${record.counted_ranks} of ${record.ranks} ranks that had the library`
      : 'all ranks';
  const share =
    record.mpi_seconds === null
      ? 'The job did not finish, so these are the calls up to its end.'
      : 'The share is of the time from MPI_Init to MPI_Finalize.';
  return [
    ...renderTable(columns(record), record.calls.flatMap(rowsOf), paint),
    '',
    `Summed over ${ranks}. ${share}`,
  ];
}
