// The results of `bench match`, as curves over the depth.
import { dot, line, type Markish } from '@observablehq/plot';
import { groupedBy } from '../../../base/grouped.ts';
import type { BenchResult } from '../../../records/schema.ts';
import { isMatchBench } from '../../../records/subject.ts';
import { describeEngagement, QUEUES_NOTE, QUEUES_TITLE, queueColumns } from '../../bench-match.ts';
import { logAxis, type SizeAxis, sizeAxis } from '../axes.ts';
import { colour, DASHES, draw, figure, figures, type Key, MUTED } from '../chart.ts';
import type { Entry } from '../entries.ts';
import { type Content, html, visibleText } from '../markup.ts';
import { isAmount, isPositive, showCount, showNumber } from '../numbers.ts';
import { type Column, folded, note, table } from '../tables.ts';
import { showInterval } from './charts.ts';

const DEPTH_TICKS = 5;
const MOST_CHARTS = 12;

interface Row {
  entry: Entry;
  result: BenchResult;
}

interface Trace extends Key {
  points: { depth: number; us: number }[];
}

function tracesOf(entry: Entry, rows: readonly Row[]): Trace[] {
  const pointsOf = (field: 'time_us' | 'host_us'): Trace['points'] =>
    rows
      .flatMap(({ result: { depth, [field]: us } }) =>
        isAmount(depth) && isPositive(us) ? { depth, us } : [],
      )
      .toSorted((a, b) => a.depth - b.depth);
  const prefix = entry.letter && `${entry.name}: `;
  return [
    {
      name: `${prefix}hpcrun`,
      colour: colour(entry.place),
      shape: 'line',
      points: pointsOf('time_us'),
    },
    {
      name: `${prefix}host MPI`,
      colour: entry.letter ? colour(entry.place) : MUTED,
      shape: 'dashes',
      points: pointsOf('host_us'),
    },
  ];
}

function marksOf({ name, colour: stroke, shape, points }: Trace, axis: SizeAxis): Markish {
  const isDashed = shape === 'dashes';
  const placed = points.map(({ depth, us }) => ({
    x: axis.place(depth),
    y: us,
    title: visibleText(`${name}, depth ${showCount(depth)}: ${showNumber(us)} µs`),
  }));
  const channels = { x: 'x', y: 'y', stroke };
  return [
    line(placed, { ...channels, strokeWidth: 1.8, strokeDasharray: isDashed ? DASHES : undefined }),
    dot(placed, { ...channels, r: 2.5, fill: isDashed ? 'var(--page)' : stroke, title: 'title' }),
  ];
}

function chart([name, rows]: [string, Row[]]): Content {
  const traces = [...groupedBy(rows, ({ entry }) => entry)].flatMap(([entry, own]) =>
    tracesOf(entry, own),
  );
  const points = traces.flatMap((trace) => trace.points);
  if (points.length === 0) return null;
  const x = sizeAxis(
    'depth',
    points.map(({ depth }) => depth),
    DEPTH_TICKS,
    showCount,
  );
  const y = logAxis(
    'µs per message',
    points.map(({ us }) => us),
  );
  return figure(
    name,
    traces,
    draw(
      x,
      y,
      traces.map((trace) => marksOf(trace, x)),
    ),
  );
}

function numbersOf(rows: readonly Row[]): Content {
  const run: Column<Row> = { title: 'run', kind: 'prose', cell: ({ entry }) => entry.name };
  const columns: Column<Row>[] = [
    ...(rows.some(({ entry }) => entry.letter) ? [run] : []),
    { title: 'case', kind: 'name', cell: ({ result }) => result.name },
    { title: 'depth', cell: ({ result }) => showCount(result.depth) },
    { title: 'host µs', cell: ({ result }) => showNumber(result.host_us) },
    { title: 'hpcrun µs', cell: ({ result }) => showNumber(result.time_us) },
    { title: 'speed-up', cell: ({ result }) => showNumber(result.speedup) },
    { title: '95% interval', cell: ({ result }) => showInterval(result) },
    { title: 'matching', kind: 'prose', cell: ({ result }) => describeEngagement(result) },
  ];
  return folded('The numbers', table(columns, rows));
}

function queuesOf({ record, letter }: Entry): Content {
  const queues = (record.kind === 'bench' && record.queues) || [];
  if (queues.length === 0) return null;
  const columns = queueColumns(queues).map((column) => ({
    ...column,
    kind: column.align && ('name' as const),
  }));
  const title = letter ? `${letter} · ${QUEUES_TITLE}` : QUEUES_TITLE;
  return folded(title, [table(columns, queues), note(QUEUES_NOTE)]);
}

/** Null if no record has such results. */
export function matchBenchmarks(entries: readonly Entry[]): Content {
  const rows = entries.flatMap((entry) =>
    entry.record.kind === 'bench' && isMatchBench(entry.record)
      ? entry.record.results.map((result) => ({ entry, result }))
      : [],
  );
  if (rows.length === 0) return null;
  const cases = [...groupedBy(rows, ({ result }) => result.name)].slice(0, MOST_CHARTS);
  return html`${figures(cases.map(chart))}${numbersOf(rows)}${entries.map(queuesOf)}`;
}
