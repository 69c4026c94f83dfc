// Checks that both formats share: sizes ascend, and nothing is given twice.
import type { Cursor, Value } from './cursor.ts';

/** What a format's look-up makes of a size below the one before it. */
type Disorder = (previous: Value) => string;

interface Sized {
  size: Value;
}

function checkAscending(
  cursor: Cursor,
  what: string,
  items: readonly Sized[],
  effect: Disorder,
): void {
  const sizes = items.map(({ size }) => size);
  const { name } = cursor.source.release;
  for (const [index, { value, line }] of sizes.entries()) {
    const previous = sizes[index - 1];
    if (!previous) continue;
    if (value === previous.value) {
      const message = `${what} ${value} is given twice, so ${name} never uses the one on line ${previous.line}`;
      cursor.report('error', line, `${message}; remove one and lower the count`);
    } else if (value < previous.value) {
      const message = `${what} ${value} comes after ${previous.value}, so ${name} ${effect(previous)}`;
      cursor.report('error', line, `${message}; put the sizes in ascending order`);
    }
  }
}

export function checkOrder(
  cursor: Cursor,
  blocks: readonly (Sized & { rules: Sized[] })[],
  effect: Disorder,
): void {
  checkAscending(cursor, 'communicator size', blocks, effect);
  for (const { rules } of blocks) checkAscending(cursor, 'message size', rules, effect);
}

/** Gives a check for each id in turn. The ids index `names`. */
export function watchRepeats(cursor: Cursor, names: readonly string[]): (id: Value) => void {
  const lines = new Map<number, number>();
  return ({ value, line }) => {
    const earlier = lines.get(value);
    if (earlier !== undefined && names[value] !== undefined) {
      const message = `${names[value]} is given again, so ${cursor.source.release.name} drops its rules from line ${earlier}`;
      cursor.report('error', line, `${message}; merge the two`);
    }
    lines.set(value, line);
  };
}
