// Slurm's way of writing many hosts: `node[01-04,7],gpu1`.
import { Refusal } from '../base/errors.ts';
import { shortened } from '../base/units.ts';

const MOST_NAMES = 200_000;

function tooMany(): Refusal {
  return new Refusal(`the list has more than ${MOST_NAMES} hosts`);
}

/** Leading zeros of the first number set the width. */
function expandRange(range: string): string[] {
  const [, first = '', last = first] = /^(\d{1,15})(?:-(\d{1,15}))?$/.exec(range) ?? [];
  const length = Number(last) - Number(first) + 1;
  if (!first || length < 1) throw new Refusal(`'${shortened(range)}' is not a range such as 1-4`);
  if (length > MOST_NAMES) throw tooMany();
  return Array.from({ length }, (_, step) =>
    String(Number(first) + step).padStart(first.length, '0'),
  );
}

function concatenated<Item>(items: readonly Item[], expand: (item: Item) => string[]): string[] {
  let total = 0;
  return items.flatMap((item) => {
    const names = expand(item);
    total += names.length;
    if (total > MOST_NAMES) throw tooMany();
    return names;
  });
}

function expandItem(item: string): string[] {
  // Text and the insides of brackets alternate.
  return item.split(/\[([^[\]]*)\]/).reduce(
    (starts, part, index) => {
      const ends = index % 2 === 0 ? [part] : concatenated(part.split(','), expandRange);
      return concatenated(starts, (start) => ends.map((end) => start + end));
    },
    [''],
  );
}

export function expandHostRanges(list: string): string[] {
  return concatenated(list.match(/(?:\[[^[\]]*\]|[^,\s])+/g) ?? [], expandItem);
}
