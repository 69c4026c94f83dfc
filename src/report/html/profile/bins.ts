// Neighbouring ranks share a bar or a cell, so that a chart of 100,000 is no larger than one of 64.
import { greatest } from '../../../analysis/sums.ts';
import type { Profile } from '../../profile/profile.ts';
import type { Axis } from '../axes.ts';
import { showCount } from '../numbers.ts';

const MOST_BINS = 64;
/** A rank is a C int. */
const MOST_RANKS = 2 ** 31;

export interface Bin {
  first: number;
  /** Where it ends on an axis. The last is drawn at full width, or it could be too thin to see. */
  end: number;
  name: string;
  /** Where its counted ranks are in the profile's list. */
  rows: number[];
  /** How many of its ranks have no counters. */
  missing: number;
}

export interface Bins {
  all: Bin[];
  /** A power of two, as the ranks of a host often are. */
  width: number;
  end: number;
}

function widthFor(ranks: number, mostParts: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(ranks / mostParts)));
}

export function binsOf({ record, ranks: counted }: Profile): Bins {
  const last = greatest(counted.map(({ rank }) => rank));
  const ranks = Math.min(MOST_RANKS, Math.ceil(Math.max(1, record.ranks, last + 1)));
  const width = widthFor(ranks, MOST_BINS);
  const rowsByBin = Array.from({ length: Math.ceil(ranks / width) }, (): number[] => []);
  for (const [row, { rank }] of counted.entries()) rowsByBin[Math.floor(rank / width)]?.push(row);
  const all = rowsByBin.map((rows, at) => {
    const first = at * width;
    const size = Math.min(width, ranks - first);
    const name = size > 1 ? `ranks ${first}-${first + size - 1}` : `rank ${first}`;
    return { first, end: first + width, name, rows, missing: Math.max(0, size - rows.length) };
  });
  return { all, width, end: all.length * width };
}

/** Rank r covers r to r + 1, and its tick is in the middle. */
export function rankAxis(label: string, { end }: Bins): Axis {
  const stride = widthFor(end, end > 1000 ? 5 : 8);
  return {
    label,
    domain: [0, end],
    ticks: Array.from({ length: Math.ceil(end / stride) }, (_, at) => at * stride + 0.5),
    format: (at) => showCount(at - 0.5),
  };
}

export function missingIn({ name, missing, rows }: Bin): string {
  return `${name}: no counters${rows.length > 0 ? ` from ${showCount(missing)} of them` : ''}`;
}
