import { least } from '../analysis/sums.ts';
import { groupedBy } from '../base/grouped.ts';
import { rankList } from '../base/rank-list.ts';
import { formatSeconds } from '../base/units.ts';
import type { Position } from './schema.ts';

const MOST_PLACES = 12;

function functionOf({ function: inside, place }: Position): string {
  return inside ?? place.replace(/ (to|from|on) .*|, call .*/, '');
}

/** A halo exchange gives each rank a place of its own, and the odd one out is the news. */
function byFunction(positions: readonly Position[]): Position[] {
  return [...groupedBy(positions, functionOf)].flatMap(([key, same]) => {
    if (same.length <= 2) return same;
    const [first] = same;
    const ranks = same.flatMap((position) => position.ranks).toSorted((a, b) => a - b);
    const place = `${key} (such as ${rankList(first.ranks)}: ${first.place})`;
    const waits = same.flatMap(({ seconds }) => seconds ?? []);
    return { ...first, ranks, place, seconds: waits.length === same.length ? least(waits) : null };
  });
}

/**
 * For a list with room for `most`. More are joined by function; if they are still too many, ranks
 * that ended come first, and then the smallest groups.
 */
export function condensePositions(
  positions: readonly Position[],
  most: number,
): readonly Position[] {
  const groups = positions.length > most ? byFunction(positions) : positions;
  if (groups.length <= most) return groups;
  return groups.toSorted(
    (a, b) =>
      Number(b.ended ?? false) - Number(a.ended ?? false) || a.ranks.length - b.ranks.length,
  );
}

export function describePosition({ ranks, place, seconds }: Position): string {
  const time = seconds !== null && seconds >= 0 ? ` (for ${formatSeconds(seconds)})` : '';
  return `${rankList(ranks)}: ${place}${time}`;
}

/** A few lines, however many ranks there are. */
export function explainPositions(positions: readonly Position[]): string[] {
  const lines = condensePositions(positions, MOST_PLACES)
    .slice(0, MOST_PLACES)
    .map(describePosition);
  return lines.length < positions.length
    ? [...lines, '`hpcrun stats --json` has the place of each rank.']
    : lines;
}
