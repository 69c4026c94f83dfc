import { dot, type Markish, rect, text } from '@observablehq/plot';
import { greatest, total } from '../../../analysis/sums.ts';
import { shortened } from '../../../base/units.ts';
import type { Profile } from '../../profile/profile.ts';
import { timeAxis } from '../axes.ts';
import { draw, figure, type Key, MISSING, MISSING_KEY } from '../chart.ts';
import type { Content } from '../markup.ts';
import { isAmount, isPositive, showCount, showSeconds } from '../numbers.ts';
import { type Column, folded, note, table } from '../tables.ts';
import { type Bin, type Bins, missingIn, rankAxis } from './bins.ts';
import { type Layer, layersOf } from './layers.ts';

const BUSIEST_KEY: Key = { name: 'longest outside MPI', colour: 'var(--ink)', shape: 'dot' };

interface Level extends Bin {
  top: number;
  title: string;
}

interface Segment extends Level {
  bottom: number;
  fill: string;
}

/** NaN, which no chart or table shows as a number, if none of the bin's ranks was counted. */
function meanIn({ rows }: Bin, seconds: readonly number[]): number {
  return total(rows.map((row) => seconds[row] ?? 0)) / rows.length;
}

function stackOf(bin: Bin, layers: readonly Layer[]): Segment[] {
  let top = 0;
  return layers.flatMap(({ name, colour, seconds }) => {
    const mean = meanIn(bin, seconds);
    if (!isPositive(mean)) return [];
    top += mean;
    const title = `${bin.name}, ${name}: ${showSeconds(mean)}`;
    return { ...bin, bottom: top - mean, top, fill: colour, title };
  });
}

/** A mean would hide the one slow rank among hundreds. */
function busiestRanks(profile: Profile, bins: Bins): Level[] {
  const outside = profile.ranks.map(({ outsideMpi }) => outsideMpi);
  return bins.all.flatMap((bin) => {
    const top = greatest(bin.rows.map((row) => outside[row] ?? 0));
    const busiest = profile.ranks[bin.rows.find((row) => outside[row] === top) ?? -1];
    if (!busiest || !isAmount(top)) return [];
    return { ...bin, top, title: `rank ${busiest.rank}, longest outside MPI: ${showSeconds(top)}` };
  });
}

function awaitedMark({ ranks, awaitedAt }: Profile, bins: Bins, ceiling: number): Markish {
  const rank = ranks[awaitedAt]?.rank;
  const bin = bins.all.find(({ rows }) => rows.includes(awaitedAt));
  if (!bin) return null;
  const place: [number, number] = [(bin.first + bin.end) / 2, ceiling];
  return text([place], { text: () => `rank ${rank}\n▼`, fill: BUSIEST_KEY.colour, dy: -4 });
}

function numbersOf({ ranks }: Profile, bins: Bins, layers: readonly Layer[]): Content {
  const hostsIn = ({ rows }: Bin): string => {
    const [first, ...others] = new Set(rows.map((row) => ranks[row]?.host));
    return shortened(first ?? '') + (others.length > 0 ? ` +${others.length}` : '');
  };
  const times = [{ name: 'wall time', seconds: ranks.map(({ wall }) => wall) }, ...layers];
  const columns: Column<Bin>[] = [
    { title: 'ranks', kind: 'name', cell: (bin) => (bin.missing > 0 ? missingIn(bin) : bin.name) },
    { title: 'host', kind: 'name', cell: hostsIn },
    ...times.map(({ name, seconds }) => ({
      title: name,
      cell: (bin: Bin) => showSeconds(meanIn(bin, seconds)),
    })),
  ];
  return folded('The numbers', table(columns, bins.all));
}

export function rankTimeChart(profile: Profile, bins: Bins): Content {
  const layers = layersOf(profile);
  const segments = bins.all.flatMap((bin) => stackOf(bin, layers));
  const isBinned = bins.width > 1;
  const busiest = isBinned ? busiestRanks(profile, bins) : [];
  const gaps = bins.all.filter(({ missing }) => missing > 0);
  const y = timeAxis([...segments, ...busiest].map(({ top }) => top));
  const ceiling = y.domain[1];
  // A few ranks get bars, not walls.
  const inset = Math.max(160 / bins.all.length - 35, 20 / bins.all.length);
  const across = { x1: 'first', x2: 'end', insetLeft: inset, insetRight: inset };
  const marks = [
    rect(segments, { ...across, y1: 'bottom', y2: 'top', fill: 'fill', title: 'title' }),
    rect(gaps, {
      ...across,
      y1: ({ rows }: Bin) => (rows.length > 0 ? 0.96 * ceiling : 0),
      y2: ceiling,
      fill: MISSING,
      title: missingIn,
    }),
    dot(busiest, {
      x: ({ first, end }: Bin) => (first + end) / 2,
      y: 'top',
      r: 2.2,
      fill: BUSIEST_KEY.colour,
      stroke: 'var(--page)',
      strokeWidth: 0.8,
      title: 'title',
    }),
    awaitedMark(profile, bins, ceiling),
  ];
  return figure(
    'Time per rank',
    [...layers, ...(isBinned ? [BUSIEST_KEY] : []), ...(gaps.length > 0 ? [MISSING_KEY] : [])],
    draw(rankAxis('rank', bins), y, marks, { height: 350, marginTop: 40 }),
    note(
      isBinned && `A bar is the mean of up to ${showCount(bins.width)} counted ranks.`,
      profile.awaitedAt >= 0 && '▼ marks the rank that the others wait for.',
    ),
    numbersOf(profile, bins, layers),
  );
}
