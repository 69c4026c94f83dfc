import { rect, ruleY } from '@observablehq/plot';
import { isStartOrEnd } from '../../../records/functions.ts';
import type { PerRank, RunRecord } from '../../../records/schema.ts';
import { timeAxis } from '../axes.ts';
import { colour, draw, figure, type Key, MISSING, MUTED } from '../chart.ts';
import { type Content, visibleText } from '../markup.ts';
import { greatest, isAmount, showCount, showSeconds, sum } from '../numbers.ts';
import { type Column, folded, note, table } from '../tables.ts';
import { type Bin, type Bins, missingIn, rankAxis } from './bins.ts';
import { COLOURED, costliestFirst, functionColour } from './functions.ts';

const INK = 'var(--ink)';
const LONGEST_NAME = 40;

export interface Layer extends Key {
  /** In the order of `per_rank`. */
  seconds: number[];
}

function layer(name: string, paint: string, seconds: number[]): Layer {
  return { name: visibleText(name, LONGEST_NAME), colour: paint, shape: 'box', seconds };
}

function outsideMpi({ wall_seconds, call_seconds }: PerRank): number[] {
  return wall_seconds.map((wall, row) => Math.max(0, wall - (call_seconds[row] ?? 0)));
}

/** From the bottom up. Together they are each rank's wall time. */
export function layersOf(record: RunRecord, perRank: PerRank): Layer[] {
  const functions = costliestFirst(record.calls).filter(({ name }) => !isStartOrEnd(name));
  const columns = functions.map(({ per_rank }) => per_rank?.seconds ?? []);
  const beyond = (known: number[][]): number[] => {
    const left = [...perRank.call_seconds];
    for (const column of known)
      for (const [row, seconds] of column.entries())
        left[row] = Math.max(0, (left[row] ?? 0) - seconds);
    return left;
  };
  const wasInside = record.positions?.some((position) => position.function !== null);
  const unfinished = wasInside ? beyond(columns) : [];
  const others = beyond([...columns.slice(0, COLOURED), unfinished]);
  const layers = [
    layer('outside MPI', 'var(--idle)', outsideMpi(perRank)),
    ...functions
      .slice(0, COLOURED)
      .map(({ name }, at) => layer(name, functionColour(at), columns[at] ?? [])),
    layer('other MPI', MUTED, others),
    layer('a call that never returned', colour(COLOURED), unfinished),
  ];
  // Less than a nanosecond is what rounding leaves of a difference.
  return layers.filter(({ seconds }) => greatest(seconds) >= 1e-9);
}

function meanIn({ rows }: Bin, seconds: readonly number[]): number {
  return sum(rows.map((row) => seconds[row] ?? 0)) / rows.length;
}

function stackOf(bin: Bin, layers: readonly Layer[]): (Bin & Segment)[] {
  let top = 0;
  return layers.flatMap(({ name, colour: fill, seconds }) => {
    const mean = meanIn(bin, seconds);
    if (!isAmount(mean) || mean === 0) return [];
    top += mean;
    const title = `${bin.name}, ${name}: ${showSeconds(mean)}`;
    return { ...bin, bottom: top - mean, top, fill, title };
  });
}

interface Segment {
  bottom: number;
  top: number;
  fill: string;
  title: string;
}

/** A mean would hide the one slow rank among hundreds. */
function busiestIn(bin: Bin, perRank: PerRank, outside: readonly number[]): (Bin & Busiest)[] {
  const seconds = greatest(bin.rows.map((row) => outside[row] ?? 0));
  if (!isAmount(seconds)) return [];
  const rank = perRank.rank[bin.rows.find((row) => outside[row] === seconds) ?? 0];
  return [{ ...bin, seconds, title: `rank ${rank}, outside MPI: ${showSeconds(seconds)}` }];
}

interface Busiest {
  seconds: number;
  title: string;
}

function numbersOf(record: RunRecord, perRank: PerRank, bins: Bins, layers: Layer[]): Content {
  const hostsIn = ({ rows }: Bin): string => {
    const hosts = [...new Set(rows.map((row) => perRank.host[row]))];
    const name = record.hosts?.[hosts[0] ?? -1]?.name ?? '';
    return visibleText(name, LONGEST_NAME) + (hosts.length > 1 ? ` +${hosts.length - 1}` : '');
  };
  const columns: Column<Bin>[] = [
    { title: 'ranks', kind: 'name', cell: (bin) => (bin.missing > 0 ? missingIn(bin) : bin.name) },
    { title: 'host', kind: 'name', cell: hostsIn },
    ...[{ name: 'wall time', seconds: perRank.wall_seconds }, ...layers].map(
      ({ name, seconds }) => ({
        title: name,
        cell: (bin: Bin) => showSeconds(meanIn(bin, seconds)),
      }),
    ),
  ];
  return folded('The numbers', table(columns, bins.all));
}

export function rankTimeChart(record: RunRecord, perRank: PerRank, bins: Bins): Content {
  const layers = layersOf(record, perRank);
  const segments = bins.all.flatMap((bin) => stackOf(bin, layers));
  const isBinned = bins.width > 1;
  const outside = outsideMpi(perRank);
  const busiest = isBinned ? bins.all.flatMap((bin) => busiestIn(bin, perRank, outside)) : [];
  const tops = [...segments.map(({ top }) => top), ...busiest.map(({ seconds }) => seconds)];
  const y = timeAxis(tops);
  const gaps = bins.all.filter(({ missing }) => missing > 0);
  // A few ranks get bars, not walls.
  const inset = Math.max(0.4, 180 / bins.all.length - 30, 20 / bins.all.length);
  const across = { x1: 'first', x2: 'end', insetLeft: inset, insetRight: inset };
  const marks = [
    rect(segments, { ...across, y1: 'bottom', y2: 'top', fill: 'fill', title: 'title' }),
    rect(gaps, {
      ...across,
      y1: ({ rows }: Bin) => (rows.length > 0 ? 0.96 * y.domain[1] : 0),
      y2: y.domain[1],
      fill: MISSING,
      title: missingIn,
    }),
    ruleY(busiest, { ...across, y: 'seconds', stroke: INK, strokeWidth: 2, title: 'title' }),
  ];
  const keys: Key[] = [...layers];
  if (isBinned) keys.push({ name: 'longest outside MPI', colour: INK, shape: 'line' });
  if (gaps.length > 0) keys.push({ name: 'no counters', colour: MISSING, shape: 'box' });
  return figure(
    'Time per rank',
    keys,
    draw(rankAxis('rank', bins), y, marks, { height: 330 }),
    note(
      isBinned && `A bar is the mean of the counted ones among ${showCount(bins.width)} ranks.`,
      'A rank that spends longer outside MPI than the others keeps them waiting.',
    ),
    numbersOf(record, perRank, bins, layers),
  );
}
