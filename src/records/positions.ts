import { rankList } from '../base/rank-list.ts';
import { formatSeconds } from '../base/units.ts';
import type { Position } from './schema.ts';

const MOST_PLACES = 12;

/** A halo exchange gives each rank a place of its own, and the odd one out is the news. */
function byFunction(positions: readonly Position[]): Position[] {
  const groups = new Map<string, Position[]>();
  for (const position of positions) {
    const key = position.function ?? position.place.replace(/ (to|from|on) .*|, call .*/, '');
    const same = groups.get(key) ?? [];
    same.push(position);
    groups.set(key, same);
  }
  return [...groups].flatMap(([key, same]) => {
    if (same.length <= 2) return same;
    const ranks = same.flatMap((position) => position.ranks).toSorted((a, b) => a - b);
    const example = same[0] && ` (such as ${rankList(same[0].ranks)}: ${same[0].place})`;
    return [{ ranks, place: `${key}${example}`, function: null, seconds: null }];
  });
}

/** A few lines, however many ranks there are; where they must be cut, the smallest groups stay. */
export function explainPositions(positions: readonly Position[]): string[] {
  const groups = positions.length > MOST_PLACES ? byFunction(positions) : positions;
  const shown = groups.toSorted((a, b) => a.ranks.length - b.ranks.length).slice(0, MOST_PLACES);
  const lines = groups
    .filter((position) => shown.includes(position))
    .map(
      ({ ranks, place, seconds }) =>
        `${rankList(ranks)}: ${place}${seconds === null ? '' : ` (for ${formatSeconds(seconds)})`}`,
    );
  return shown.length < positions.length
    ? [...lines, '`hpcrun stats --json` has the place of each rank.']
    : lines;
}
