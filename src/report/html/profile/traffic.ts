import { frame, rect } from '@observablehq/plot';
import type { Traffic } from '../../../records/schema.ts';
import type { Axis } from '../axes.ts';
import { draw, figure, type Key, MISSING } from '../chart.ts';
import { groupedBy } from '../grouped.ts';
import type { Content } from '../markup.ts';
import { greatest, isAmount, least, showBytes, showCount, showCounted } from '../numbers.ts';
import { folded, note, table } from '../tables.ts';
import { type Bin, type Bins, missingIn, rankAxis } from './bins.ts';

const SHADES = 5;
const HEAVIEST_SHOWN = 20;

export interface Cell {
  from: Bin;
  to: Bin;
  messages: number;
  bytes: number;
}

export function cellsOf(traffic: Traffic, { all, width }: Bins): Cell[] {
  const cells = new Map<number, Cell>();
  for (const [pair, sender] of traffic.from.entries()) {
    const row = Math.floor(sender / width);
    const column = Math.floor((traffic.to[pair] ?? Number.NaN) / width);
    const [from, to, bytes] = [all[row], all[column], traffic.bytes[pair]];
    if (!from || !to || !isAmount(bytes)) continue;
    const cell = cells.get(row * all.length + column) ?? { from, to, messages: 0, bytes: 0 };
    cell.messages += traffic.messages[pair] ?? Number.NaN;
    cell.bytes += bytes;
    cells.set(row * all.length + column, cell);
  }
  return [...cells.values()];
}

/** Steps of one ratio, from the lightest cell to the heaviest. Only shades in use get a key. */
function shadesFor(cells: readonly Cell[]): { keys: Key[]; of: (cell: Cell) => string } {
  const weights = cells.map(({ bytes }) => Math.log(Math.max(1, bytes)));
  const top = greatest(weights);
  // Cells that differ by a few per cent should not look worlds apart.
  const step = Math.max(Math.log(1.5), (top - least(weights)) / SHADES);
  const of = ({ bytes }: Cell): string => {
    const steps = Math.floor((top - Math.log(Math.max(1, bytes))) / step);
    return `var(--heat${Math.max(0, SHADES - 1 - steps)})`;
  };
  const ascending = cells.toSorted((a, b) => a.bytes - b.bytes);
  const keys = [...groupedBy(ascending, of)].map(([colour, own]): Key => {
    const ends = new Set([own[0], own.at(-1)].map((cell) => showBytes(cell?.bytes)));
    return { name: [...ends].join(' to '), colour, shape: 'box' };
  });
  return { keys, of };
}

function heaviestPairs({ from, to, messages, bytes }: Traffic): Content {
  const floor = Float64Array.from(bytes).toSorted().at(-HEAVIEST_SHOWN) ?? 0;
  const pairs = [...bytes.keys()]
    .filter((pair) => (bytes[pair] ?? 0) >= floor)
    .toSorted((a, b) => (bytes[b] ?? 0) - (bytes[a] ?? 0));
  return folded(
    bytes.length > HEAVIEST_SHOWN
      ? `The heaviest ${HEAVIEST_SHOWN} of ${showCount(bytes.length)} pairs`
      : 'The numbers',
    table<number>(
      [
        { title: 'from rank', cell: (pair) => from[pair] },
        { title: 'to rank', cell: (pair) => to[pair] },
        { title: 'messages', cell: (pair) => showCount(messages[pair]) },
        { title: 'bytes', cell: (pair) => showBytes(bytes[pair]) },
      ],
      pairs.slice(0, HEAVIEST_SHOWN),
    ),
  );
}

function matrixOf(cells: readonly Cell[], bins: Bins): { keys: Key[]; drawing: Content } {
  const shades = shadesFor(cells);
  const gaps = bins.all.filter(({ missing }) => missing > 0);
  const inset = bins.all.length > 16 ? 0 : 1;
  const marks = [
    rect(gaps, { x1: 0, x2: bins.ranks, y1: 'first', y2: 'end', fill: MISSING, title: missingIn }),
    rect(cells, {
      x1: ({ to }: Cell) => to.first,
      x2: ({ to }: Cell) => to.end,
      y1: ({ from }: Cell) => from.first,
      y2: ({ from }: Cell) => from.end,
      inset,
      fill: shades.of,
      shapeRendering: 'crispEdges',
      title: ({ from, to, bytes, messages }: Cell) =>
        `${from.name} to ${to.name}: ${showBytes(bytes)} in ${showCounted(messages, 'message')}`,
    }),
    frame({ stroke: 'var(--line)' }),
  ];
  const senders: Axis = { ...rankAxis('sender', bins), domain: [bins.ranks, 0], hasNoGrid: true };
  const gapKey: Key = { name: 'no counters', colour: MISSING, shape: 'box' };
  return {
    keys: gaps.length > 0 ? [...shades.keys, gapKey] : shades.keys,
    drawing: draw(rankAxis('receiver', bins), senders, marks, { height: 380, marginRight: 70 }),
  };
}

export function trafficChart(traffic: Traffic, bins: Bins): Content {
  const cells = cellsOf(traffic, bins);
  const { messages, bytes } = traffic.unlisted;
  const unlisted =
    messages > 0 &&
    `Not shown: ${showBytes(bytes)} in ${showCounted(messages, 'message')} with other jobs or between the lightest pairs.`;
  const title = 'Who sends how much to whom';
  if (cells.length === 0)
    return figure(title, [], note(unlisted || 'No point-to-point or one-sided data was counted.'));
  const { keys, drawing } = matrixOf(cells, bins);
  const side = showCount(bins.width);
  return figure(
    title,
    keys,
    drawing,
    note(
      'Point-to-point and one-sided data, without collectives.',
      bins.width > 1 && `A cell sums ${side} senders and ${side} receivers.`,
      unlisted,
    ),
    heaviestPairs(traffic),
  );
}
