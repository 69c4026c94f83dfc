// Lists that can be shown at more or less length.
import type { ChalkInstance } from 'chalk';
import { printable } from '../../base/terminal.ts';
import { renderFact, SCREEN_COLUMNS, VALUE_COLUMNS, wrap } from '../lines.ts';

const LINES_OF_ADVICE = 4;

/** As many whole items as fit, and how many more there are. */
function fillLines(items: readonly string[], lines: number): string {
  const textOf = (count: number): string =>
    printable(
      [
        ...items.slice(0, count),
        ...(count < items.length ? [`${items.length - count} more`] : []),
      ].join('; '),
    );
  let count = 1;
  while (count < items.length && wrap(textOf(count + 1), VALUE_COLUMNS, lines + 1).length <= lines)
    count++;
  return textOf(count);
}

export function glimpse(
  name: string,
  items: readonly string[],
  paint: ChalkInstance,
): (lines: number) => string[] {
  return (lines) =>
    lines > 0 && items.length > 0 ? renderFact([name, fillLines(items, lines)], paint, lines) : [];
}

interface List<Item> {
  name: string;
  items: readonly Item[];
  describe: (item: Item) => string;
  describeRest: (items: readonly Item[]) => string;
  linesEach?: number;
}

export function list<Item>(
  { name, items, describe, describeRest, linesEach = 1 }: List<Item>,
  paint: ChalkInstance,
): (most: number) => string[] {
  return (most) => {
    const rest = items.length > most + 1 ? items.slice(most) : [];
    return [
      ...items
        .slice(0, items.length - rest.length)
        .flatMap((item, at) =>
          renderFact([at === 0 ? name : '', describe(item)], paint, linesEach),
        ),
      ...(rest.length > 0 ? renderFact(['', `${describeRest(rest)}; see --all`], paint, 1) : []),
    ];
  };
}

function bullet(text: string): string[] {
  const lines = wrap(printable(text), SCREEN_COLUMNS - 2, LINES_OF_ADVICE);
  return lines.map((line, at) => `${at === 0 ? '-' : ' '} ${line}`);
}

export function adviceLines(
  advice: readonly string[],
  paint: ChalkInstance,
  shown = advice.length,
): string[] {
  if (advice.length === 0) return [];
  const more = advice.length > shown ? ` (--all has ${advice.length - shown} more)` : '';
  return ['', paint.bold('Worth trying') + more, ...advice.slice(0, shown).flatMap(bullet)];
}
