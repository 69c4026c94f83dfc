import { areaY, dot, line, type Markish, ruleX, ruleY } from '@observablehq/plot';
import type { BenchResult } from '../../../records/schema.ts';
import { axisFromZero, logAxis, type SizeAxis, sizeAxis } from '../axes.ts';
import { DASHES, draw, figure, type Key, MUTED } from '../chart.ts';
import { type Content, html, visibleText } from '../markup.ts';
import { greatest, isAmount, isPositive, showBytes, showNumber } from '../numbers.ts';
import { bar, note } from '../tables.ts';
import type { Bandwidth, Point } from './curves.ts';

const SIZE_TICKS = 6;

export interface Series extends Key {
  points: Point[];
}

interface Trace extends Key {
  values: { bytes: number; value: number }[];
}

function tracesOf(
  series: readonly Series[],
  valueOf: (point: Point) => number | null | undefined,
): Trace[] {
  const valuesOf = (points: Point[]): Trace['values'] =>
    points.flatMap((point) => {
      const value = valueOf(point);
      return isPositive(value) ? { bytes: point.bytes, value } : [];
    });
  return series
    .map((one) => ({ ...one, values: valuesOf(one.points) }))
    .filter(({ values }) => values.length > 0);
}

const allValues = (traces: readonly Trace[]): number[] =>
  traces.flatMap(({ values }) => values.map(({ value }) => value));

const allSizes = (traces: readonly Trace[]): number[] =>
  traces.flatMap(({ values }) => values.map(({ bytes }) => bytes));

/** The line leaves out a size of zero, which is not on the axis' scale. */
function marksOf(trace: Trace, x: SizeAxis, unit: string): Markish {
  const isDashed = trace.shape === 'dashes';
  const points = trace.values.map(({ bytes, value }) => ({
    bytes,
    x: x.place(bytes),
    y: value,
    title: visibleText(`${trace.name}, ${showBytes(bytes)}: ${showNumber(value)}${unit}`),
  }));
  const channels = { x: 'x', y: 'y', stroke: trace.colour };
  return [
    line(
      points.filter(({ bytes }) => bytes > 0),
      { ...channels, strokeWidth: 1.8, strokeDasharray: isDashed ? DASHES : undefined },
    ),
    dot(points, {
      ...channels,
      r: 2.5,
      fill: isDashed ? 'var(--page)' : trace.colour,
      title: 'title',
    }),
  ];
}

/** One size makes no curve. */
function barsOf(traces: readonly Trace[], unit: string): Content {
  const longest = greatest(allValues(traces));
  const items = traces.flatMap(({ name, colour, shape, values }) =>
    values.map(
      ({ value }) =>
        html`<li>${name}: <b>${showNumber(value)}${unit}</b>${bar(value / longest, shape === 'dashes' ? MUTED : colour)}</li>`,
    ),
  );
  return html`<ul class="bars">${items}</ul>`;
}

function chartBySize(title: string, unit: string, traces: Trace[], yAxis: typeof logAxis): Content {
  if (traces.length === 0) return null;
  const sizes = allSizes(traces);
  if (new Set(sizes).size === 1) {
    const where = sizes[0] ? ` at ${showBytes(sizes[0])}` : '';
    return figure(title + where, [], barsOf(traces, ` ${unit}`));
  }
  const x = sizeAxis('size', sizes, SIZE_TICKS);
  const marks = traces.map((trace) => marksOf(trace, x, ` ${unit}`));
  return figure(title, traces, draw(x, yAxis(unit, allValues(traces)), marks));
}

export function latencyChart(series: readonly Series[]): Content {
  const traces = tracesOf(series, ({ time_us }) => time_us);
  return chartBySize('Latency', 'µs', traces, logAxis);
}

export function bandwidthChart(series: readonly Series[], bandwidth: Bandwidth): Content {
  const traces = tracesOf(series, (point) => bandwidth.of(point));
  return chartBySize(bandwidth.title, 'GB/s', traces, axisFromZero);
}

function withInterval({ points }: Series): BenchResult[] {
  return points
    .flatMap(({ paired }) => paired ?? [])
    .filter((row) => [row.speedup, row.speedup_low, row.speedup_high].every(isAmount));
}

function intervalMarks(series: Series, x: SizeAxis): Markish {
  const rows = withInterval(series);
  const channels = {
    x: (row: BenchResult) => x.place(row.bytes),
    y1: 'speedup_low',
    y2: 'speedup_high',
  };
  return [
    areaY(rows, { ...channels, fill: series.colour, fillOpacity: 0.15 }),
    ruleX(rows, { ...channels, stroke: series.colour, strokeOpacity: 0.6 }),
  ];
}

export function speedupChart(series: readonly Series[]): Content {
  const traces = tracesOf(series, ({ paired }) => paired?.speedup);
  if (traces.length === 0) return null;
  const highs = series.flatMap(withInterval).map(({ speedup_high }) => speedup_high);
  const x = sizeAxis('size', allSizes(traces), SIZE_TICKS);
  const y = axisFromZero('host time / hpcrun time', [1, ...allValues(traces), ...highs]);
  const marks = [
    ruleY([1], { stroke: MUTED, strokeWidth: 1.5, strokeDasharray: DASHES }),
    series.map((one) => intervalMarks(one, x)),
    traces.map((trace) => marksOf(trace, x, '×')),
  ];
  return figure(
    'Speed-up, with its 95% interval',
    [...traces, { name: 'as fast as the host MPI', colour: MUTED, shape: 'dashes' }],
    draw(x, y, marks),
    note('The interval covers the rounds of one launch. Launches differ by more.'),
  );
}
