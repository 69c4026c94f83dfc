import { rect, ruleY } from '@observablehq/plot';
import { greatest } from '../../../analysis/sums.ts';
import type { FunctionCalls } from '../../../records/schema.ts';
import { briefName } from '../../profile/figures.ts';
import { roomNotes } from '../../profile/posted.ts';
import type { Profile } from '../../profile/profile.ts';
import { type SizeClass, sizeClassesOf } from '../../profile/topics/sizes.ts';
import { type Axis, sizeAxis } from '../axes.ts';
import { draw, figure } from '../chart.ts';
import { type Content, visibleText } from '../markup.ts';
import { isAmount, isPositive, showBytes, showCount, showShare } from '../numbers.ts';
import { folded, note, table } from '../tables.ts';
import { functionColour } from './functions.ts';

const MOST_DRAWN = 10;
const MOST_LISTED = 1000;
const ROW_HEIGHT = 34;
const LONGEST_NAME = 12;
/** Of a row. A few huge messages can matter more than a million small ones. */
const LOWEST_BAR = 0.05;

interface Bucket extends SizeClass {
  /** Beside the fullest bucket of its function. */
  height: number;
  fill: string;
}

function bucketsOf(calls: FunctionCalls, place: number): Bucket[] {
  const classes = sizeClassesOf(calls).filter(
    ({ bytes, count }) => isAmount(bytes) && isPositive(count),
  );
  const fullest = greatest(classes.map(({ count }) => count));
  return classes.slice(0, MOST_LISTED).map((one) => ({
    ...one,
    height: Math.max(LOWEST_BAR, (0.8 * one.count) / fullest),
    fill: functionColour(place),
  }));
}

function rangeOf({ bytes, below }: Bucket): string {
  return bytes <= 1 ? showBytes(bytes) : `${showBytes(bytes)} to under ${showBytes(below)}`;
}

function histograms(rows: readonly Bucket[][]): Content {
  const sizes = rows.flat().map(({ bytes }) => bytes);
  const x = sizeAxis('size, rounded down to a power of two', sizes, 5);
  const halfWidth = Math.min(0.45, (x.domain[1] - x.domain[0]) / 24);
  const bars = rows.flatMap((buckets, row) =>
    buckets.map((bucket) => ({
      x1: x.place(bucket.bytes) - halfWidth,
      x2: x.place(bucket.bytes) + halfWidth,
      y1: row + 0.4,
      y2: row + 0.4 - bucket.height,
      fill: bucket.fill,
      title: visibleText(
        `${bucket.name}, ${rangeOf(bucket)}: ${showCount(bucket.count)} (${showShare(bucket.share)}) of its calls`,
      ),
    })),
  );
  const y: Axis = {
    label: '',
    domain: [rows.length - 0.6, -0.5],
    ticks: [...rows.keys()],
    hasNoGrid: true,
    format: (row) => visibleText(briefName(rows[row]?.[0]?.name ?? ''), LONGEST_NAME),
  };
  const marks = [
    ruleY(rows.keys(), { y: (row: number) => row + 0.4, stroke: 'var(--line)' }),
    rect(bars, { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2', fill: 'fill', title: 'title' }),
  ];
  return draw(x, y, marks, {
    height: 46 + ROW_HEIGHT * rows.length,
    marginTop: 6,
    marginLeft: 92,
  });
}

export function sizesChart(profile: Profile): Content {
  const rows = profile.functions.map(bucketsOf).filter((buckets) => buckets.length > 0);
  if (rows.length === 0) return null;
  return figure(
    'Message sizes',
    [],
    histograms(rows.slice(0, MOST_DRAWN)),
    note(
      "A bar's height is its number of calls; each function has its own scale.",
      rows.length > MOST_DRAWN && `These are the costliest ${MOST_DRAWN} of ${rows.length}.`,
      ...roomNotes(profile),
    ),
    folded(
      'The numbers',
      table<Bucket>(
        [
          { title: 'function', kind: 'name', cell: ({ name }) => name },
          { title: 'size', cell: rangeOf },
          { title: 'calls', cell: ({ count }) => showCount(count) },
          { title: 'share', cell: ({ share }) => showShare(share) },
        ],
        rows.flat(),
        MOST_LISTED,
      ),
    ),
  );
}
