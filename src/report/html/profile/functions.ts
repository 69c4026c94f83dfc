import { isStartOrEnd } from '../../../records/functions.ts';
import type { FunctionCalls } from '../../../records/schema.ts';
import { explainFallback } from '../../fallbacks.ts';
import { functionShare } from '../../profile/function-rows.ts';
import { excessRoom, roomNotes } from '../../profile/posted.ts';
import { type Profile, ranksCounted, shareOf } from '../../profile/profile.ts';
import { type PathRow, pathRows } from '../../profile/topics/algorithms.ts';
import { colour, MUTED } from '../chart.ts';
import { type Content, html } from '../markup.ts';
import { showBytes, showCount, showCounted, showSeconds, UNKNOWN } from '../numbers.ts';
import { type Column, folded, note, shareBar, table } from '../tables.ts';

const SHOWN_AT_ONCE = 10;
/** More than MPI has functions. */
const MOST_ROWS = 1000;
/** How many functions have a colour of their own, in the table and in the charts. */
export const COLOURED = 5;

export function functionColour(place: number): string {
  return place < COLOURED ? colour(place) : MUTED;
}

function onRank(time?: { rank: number; seconds: number }): Content {
  return time ? html`${showSeconds(time.seconds)} <small>rank ${time.rank}</small>` : UNKNOWN;
}

const SPREAD_COLUMNS: Column<FunctionCalls>[] = [
  { title: 'least', cell: ({ spread }) => onRank(spread?.least) },
  { title: 'mean', cell: ({ spread }) => showSeconds(spread?.mean_seconds) },
  { title: 'greatest', cell: ({ spread }) => onRank(spread?.greatest) },
];

export function functionTable(profile: Profile): Content {
  const { record, functions, wall } = profile;
  const { per_rank, ranks } = record;
  const present = ranksCounted(record);
  const calls = [...functions, ...record.calls.filter(({ name }) => isStartOrEnd(name))];
  const columns: Column<FunctionCalls>[] = [
    { title: 'function', kind: 'name', cell: (row) => row.name },
    {
      title: 'share of wall time',
      cell: (row) => shareBar(functionShare(row, wall), functionColour(calls.indexOf(row))),
    },
    { title: 'time', cell: (row) => showSeconds(row.seconds) },
    { title: 'calls', cell: (row) => showCount(row.count) },
    { title: 'bytes', cell: (row) => (row.bytes > 0 || row.sizes ? showBytes(row.bytes) : '') },
    ...(profile.ranks.length > 1 ? SPREAD_COLUMNS : []),
  ];
  const rest = calls.slice(SHOWN_AT_ONCE);
  const counted = present < ranks ? ` of ${showCount(ranks)}` : '';
  const excess = excessRoom(profile);
  return [
    excess && html`<p>${excess}.</p>`,
    calls.length > 0 ? table(columns, calls.slice(0, SHOWN_AT_ONCE)) : note('No call completed.'),
    rest.length > 0 &&
      folded(showCounted(rest.length, 'more function'), table(columns, rest, MOST_ROWS)),
    note(
      `Completed calls, summed over ${showCounted(present, 'rank')}${counted}.`,
      'Counts are exact; the times of short calls are estimated from a sample.',
      per_rank
        ? 'Wall time runs from MPI_Init to MPI_Finalize, which have no share of it.'
        : 'This record counts only the collectives that hpcrun accelerates, and has no figures by rank.',
      record.positions?.some((position) => position.function !== null) &&
        'Calls that never returned are not in this table.',
      ...roomNotes(profile),
      record.paused && 'What ran while MPI_Pcontrol had paused the count is left out.',
    ),
  ];
}

export function pathTable(profile: Profile): Content {
  const rows = pathRows(profile);
  const columns: Column<PathRow>[] = [
    { title: 'function', kind: 'name', cell: ({ calls, isFirst }) => isFirst && calls.name },
    {
      title: 'what ran',
      kind: 'prose',
      cell: ({ path }) =>
        path.accelerated ? `hpcrun: ${path.name}` : `host MPI: ${explainFallback(path.name)}`,
    },
    {
      title: 'share of its calls',
      cell: ({ path, calls }) =>
        shareBar(shareOf(path.count, calls.count), path.accelerated ? colour(0) : MUTED),
    },
    { title: 'calls', cell: ({ path }) => showCount(path.count) },
    { title: 'bytes', cell: ({ path }) => showBytes(path.bytes) },
    { title: 'time', cell: ({ path }) => showSeconds(path.seconds) },
  ];
  return rows.length > 0 && table(columns, rows, MOST_ROWS);
}
