// Histograms of the bytes in a call.
import { sum } from '../../../analysis/sums.ts';
import type { FunctionCalls } from '../../../records/schema.ts';
import { briefName, bytesText, exactText, roughShareText, shareText } from '../figures.ts';
import { postingFunctions, roomNotes } from '../posted.ts';
import { type Profile, shareOf } from '../profile.ts';
import { barField, type Field, sheetOf, tableOf, type Topic } from '../section.ts';

/** The calls of one function with at least `bytes`, and less than `below`. */
export interface SizeClass {
  name: string;
  isFirst: boolean;
  bytes: number;
  below: number;
  count: number;
  share: number | null;
}

const FIELDS: Field<SizeClass>[] = [
  { key: 'function', value: (row) => row.name },
  { title: 'function', value: (row) => (row.isFirst ? row.name : '') },
  { title: 'from', key: 'from_bytes', value: (row) => row.bytes, figure: bytesText },
  { title: 'below', key: 'below_bytes', value: (row) => row.below, figure: bytesText },
  { title: 'calls', key: 'calls', value: (row) => row.count, figure: exactText },
  { title: 'share', key: 'share_of_calls', value: (row) => row.share, figure: shareText },
  barField((row) => row.share),
];

export function sizeClassesOf({ name, sizes = [] }: FunctionCalls): SizeClass[] {
  const total = sum(sizes, ({ count }) => count);
  return sizes.map(({ bytes, count }, at) => ({
    name,
    isFirst: at === 0,
    bytes,
    below: Math.max(1, 2 * bytes),
    count,
    share: shareOf(count, total),
  }));
}

function rowsOf({ functions }: Profile): SizeClass[] {
  return functions.flatMap(sizeClassesOf);
}

/** The commonest size class of the costliest functions. Posted room is no message's size. */
export function sizesGlimpse(profile: Profile): string[] {
  const posting = new Set(postingFunctions(profile));
  return profile.functions.flatMap((calls) => {
    const classes = sizeClassesOf(calls);
    if (classes.length === 0 || posting.has(calls)) return [];
    const { bytes, below, count, share } = classes.reduce((a, b) => (b.count > a.count ? b : a));
    // Calls whose mean is the least size of their one class all have that size.
    const isExact = bytes < 2 || (classes.length === 1 && calls.bytes === count * bytes);
    const range = bytesText(bytes) + (isExact ? '' : ` to ${bytesText(below)}`);
    const part = classes.length > 1 ? ` (${roughShareText(share)})` : '';
    return `${briefName(calls.name)} ${range}${part}`;
  });
}

export const sizesTopic: Topic = {
  isIn: ({ record }) => record.per_rank !== undefined,
  section(profile) {
    const rows = rowsOf(profile);
    return {
      title: 'Bytes in a call',
      table: tableOf(FIELDS, rows),
      notes: rows.length > 0 ? roomNotes(profile) : ['No call moved data.'],
    };
  },
  sheet: (profile) => sheetOf(FIELDS, rowsOf(profile)),
};
