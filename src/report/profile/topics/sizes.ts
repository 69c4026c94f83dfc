// Histograms of the bytes in a call.
import { sum } from '../../../analysis/sums.ts';
import { briefName, bytesText, exactText, roughShareText, shareText } from '../figures.ts';
import { type Profile, shareOf } from '../profile.ts';
import { barField, type Field, sheetOf, tableOf, type Topic } from '../section.ts';

interface Row {
  name: string;
  isFirst: boolean;
  bytes: number;
  count: number;
  share: number | null;
}

const limitOf = ({ bytes }: Row): number => Math.max(1, 2 * bytes);

const FIELDS: Field<Row>[] = [
  { key: 'function', value: (row) => row.name },
  { title: 'function', value: (row) => (row.isFirst ? row.name : '') },
  { title: 'from', key: 'from_bytes', value: (row) => row.bytes, figure: bytesText },
  { title: 'below', key: 'below_bytes', value: limitOf, figure: bytesText },
  { title: 'calls', key: 'calls', value: (row) => row.count, figure: exactText },
  { title: 'share', key: 'share_of_calls', value: (row) => row.share, figure: shareText },
  barField((row) => row.share),
];

function rowsOf({ functions }: Profile): Row[] {
  return functions.flatMap(({ name, sizes = [] }) => {
    const total = sum(sizes, ({ count }) => count);
    return sizes.map(({ bytes, count }, at) => ({
      name,
      isFirst: at === 0,
      bytes,
      count,
      share: shareOf(count, total),
    }));
  });
}

/** The commonest size class of the costliest functions. */
export function sizesGlimpse({ functions }: Profile): string[] {
  return functions.flatMap(({ name, count, bytes, sizes = [] }) => {
    if (sizes.length === 0) return [];
    const commonest = sizes.reduce((a, b) => (b.count > a.count ? b : a));
    // Calls whose mean is the least size of their one class all have that size.
    const isExact =
      commonest.bytes < 2 || (sizes.length === 1 && bytes === count * commonest.bytes);
    const range =
      bytesText(commonest.bytes) + (isExact ? '' : ` to ${bytesText(2 * commonest.bytes)}`);
    const part = sizes.length > 1 ? ` (${roughShareText(shareOf(commonest.count, count))})` : '';
    return `${briefName(name)} ${range}${part}`;
  });
}

export const sizesTopic: Topic = {
  isIn: ({ record }) => record.per_rank !== undefined,
  section(profile) {
    const rows = rowsOf(profile);
    return {
      title: 'Bytes in a call',
      table: tableOf(FIELDS, rows),
      notes: rows.length > 0 ? [] : ['No call moved data.'],
    };
  },
  sheet: (profile) => sheetOf(FIELDS, rowsOf(profile)),
};
