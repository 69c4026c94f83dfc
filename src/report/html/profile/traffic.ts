import { frame, rect, text } from '@observablehq/plot';
import { greatest, least } from '../../../analysis/sums.ts';
import { groupedBy } from '../../../base/grouped.ts';
import type { Traffic } from '../../../records/schema.ts';
import { heaviestPairs, type Pair, pairAt } from '../../profile/traffic-sums.ts';
import type { Axis } from '../axes.ts';
import { draw, figure, type Key, MISSING, MISSING_KEY } from '../chart.ts';
import type { Content } from '../markup.ts';
import { isAmount, showBytes, showCount, showCounted } from '../numbers.ts';
import { type Column, folded, note, table } from '../tables.ts';
import { type Bin, type Bins, missingIn, rankAxis } from './bins.ts';

const SHADES = 5;
const MOST_LISTED = 64;
/** Up to so many ranks, a cell has room for its number. */
const MOST_LABELLED = 5;

interface Cell {
  from: Bin;
  to: Bin;
  messages: number;
  bytes: number;
}

function cellsOf(traffic: Traffic, { all, width }: Bins): Cell[] {
  const cells = new Map<number, Cell>();
  for (const at of traffic.bytes.keys()) {
    const pair = pairAt(traffic, at);
    const [row, column] = [Math.floor(pair.from / width), Math.floor(pair.to / width)];
    const [from, to] = [all[row], all[column]];
    if (!from || !to || !isAmount(pair.bytes)) continue;
    const cell = cells.get(row * all.length + column) ?? { from, to, messages: 0, bytes: 0 };
    cell.messages += pair.messages;
    cell.bytes += pair.bytes;
    cells.set(row * all.length + column, cell);
  }
  return [...cells.values()];
}

function heat(shade: number): string {
  return `var(--heat${shade})`;
}

/** Steps of one ratio, from the lightest cell to the heaviest. Only shades in use get a key. */
function shadesFor(cells: readonly Cell[]): { keys: Key[]; of: (cell: Cell) => number } {
  const weights = cells.map(({ bytes }) => Math.log(Math.max(1, bytes)));
  const top = greatest(weights);
  // Cells that differ by a few per cent should not look worlds apart.
  const step = Math.max(Math.log(1.5), (top - least(weights)) / SHADES);
  const of = ({ bytes }: Cell): number => {
    const steps = Math.floor((top - Math.log(Math.max(1, bytes))) / step);
    return Math.max(0, SHADES - 1 - steps);
  };
  const ascending = cells.toSorted((a, b) => a.bytes - b.bytes);
  const keys = [...groupedBy(ascending, of)].map(([shade, own]): Key => {
    const ends = new Set([own[0], own.at(-1)].map((cell) => showBytes(cell?.bytes)));
    return { name: [...ends].join(' to '), colour: heat(shade), shape: 'box' };
  });
  return { keys, of };
}

function numbersOf(traffic: Traffic): Content {
  const pairs = traffic.bytes.length;
  const columns: Column<Pair>[] = [
    { title: 'from rank', cell: ({ from }) => from },
    { title: 'to rank', cell: ({ to }) => to },
    { title: 'messages', cell: ({ messages }) => showCount(messages) },
    { title: 'bytes', cell: ({ bytes }) => showBytes(bytes) },
  ];
  return folded(
    pairs > MOST_LISTED
      ? `The heaviest ${MOST_LISTED} of ${showCount(pairs)} pairs`
      : 'The numbers',
    table(columns, heaviestPairs(traffic, MOST_LISTED)),
  );
}

function matrixOf(cells: readonly Cell[], bins: Bins): { keys: Key[]; drawing: Content } {
  const shades = shadesFor(cells);
  const gaps = bins.all.filter(({ missing }) => missing > 0);
  const inset = bins.all.length > 16 ? 0 : 1;
  const marks = [
    rect(gaps, {
      x1: 0,
      x2: bins.end,
      y1: 'first',
      y2: 'end',
      fill: MISSING,
      fillOpacity: ({ rows }: Bin) => (rows.length > 0 ? 0.4 : 1),
      title: missingIn,
    }),
    rect(cells, {
      x1: ({ to }: Cell) => to.first,
      x2: ({ to }: Cell) => to.end,
      y1: ({ from }: Cell) => from.first,
      y2: ({ from }: Cell) => from.end,
      inset,
      fill: (cell: Cell) => heat(shades.of(cell)),
      shapeRendering: 'crispEdges',
      title: ({ from, to, bytes, messages }: Cell) =>
        `${from.name} to ${to.name}: ${showBytes(bytes)} in ${showCounted(messages, 'message')}`,
    }),
    text(bins.all.length <= MOST_LABELLED ? cells : [], {
      x: ({ to }: Cell) => to.first + 0.5,
      y: ({ from }: Cell) => from.first + 0.5,
      text: ({ bytes }: Cell) => showBytes(bytes),
      fill: (cell: Cell) => (shades.of(cell) < SHADES / 2 ? 'var(--ink)' : 'var(--page)'),
      pointerEvents: 'none',
    }),
    frame({ stroke: 'var(--line)' }),
  ];
  const senders: Axis = { ...rankAxis('sender', bins), domain: [bins.end, 0], hasNoGrid: true };
  return {
    keys: gaps.length > 0 ? [...shades.keys, MISSING_KEY] : shades.keys,
    drawing: draw(rankAxis('receiver', bins), senders, marks, { height: 380, marginRight: 34 }),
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
    numbersOf(traffic),
  );
}
