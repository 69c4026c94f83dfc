import type { ChalkInstance } from 'chalk';
import { formatSeconds, shortened } from '../base/units.ts';
import { wentWrong } from '../records/history.ts';
import type { Summary } from '../records/listing.ts';
import { briefCommit } from './commit.ts';
import type { Cell, Sheet } from './sheet.ts';
import { type Column, renderTable } from './table.ts';

function twoDigits(value: number): string {
  return String(value).padStart(2, '0');
}

function localTime({ started_at }: Summary): string {
  const time = new Date(started_at);
  if (Number.isNaN(time.getTime())) return '';
  const day = [time.getFullYear(), time.getMonth() + 1, time.getDate()].map(twoDigits).join('-');
  return `${day} ${twoDigits(time.getHours())}:${twoDigits(time.getMinutes())}`;
}

function resultOf({ exit_code, partial, wrong_results }: Summary): string {
  if (exit_code === null) return wrong_results ? 'wrong results' : '';
  if (exit_code === 0) return partial ? 'partial' : 'ok';
  return `failed (${exit_code})${partial ? ', partial' : ''}`;
}

function columnsIn(paint: ChalkInstance): Column<Summary>[] {
  return [
    { title: 'id', align: 'left', cell: ({ id }) => id },
    { title: 'started', align: 'left', cell: localTime },
    { title: 'kind', align: 'left', cell: ({ kind }) => kind },
    { title: 'label', align: 'left', cell: ({ label }) => shortened(label ?? '') },
    { title: 'ranks', cell: ({ ranks }) => String(ranks ?? '') },
    {
      title: 'result',
      align: 'left',
      cell: resultOf,
      style: (run) => (wentWrong(run) ? paint.red : String),
    },
    {
      title: 'wall',
      cell: ({ wall_seconds }) => (wall_seconds === null ? '' : formatSeconds(wall_seconds)),
    },
    { title: 'commit', align: 'left', cell: ({ git }) => briefCommit(git) ?? '' },
    { title: 'subject', align: 'left', cell: ({ subject }) => shortened(subject) },
  ];
}

export function renderHistory(runs: readonly Summary[], paint: ChalkInstance): string {
  if (runs.length === 0) return '';
  const columns = columnsIn(paint).filter((column) => runs.some((run) => column.cell(run) !== ''));
  return `${renderTable(columns, runs, paint).join('\n')}\n`;
}

const FIELDS: Record<string, (run: Summary) => Cell> = {
  id: ({ id }) => id,
  started_at: ({ started_at }) => started_at,
  kind: ({ kind }) => kind,
  label: ({ label }) => label,
  ranks: ({ ranks }) => ranks,
  subject: ({ subject }) => subject,
  result: resultOf,
  exit_code: ({ exit_code }) => exit_code,
  wall_seconds: ({ wall_seconds }) => wall_seconds && Number(wall_seconds.toFixed(6)),
  commit: ({ git }) => git?.commit ?? null,
  dirty: ({ git }) => git?.dirty?.toString() ?? null,
};

export function historySheet(runs: readonly Summary[]): Sheet {
  const cells = Object.values(FIELDS);
  return { columns: Object.keys(FIELDS), rows: runs.map((run) => cells.map((cell) => cell(run))) };
}
