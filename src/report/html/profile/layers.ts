// What each rank's wall time went into.
import { greatest } from '../../../analysis/sums.ts';
import { columnsOf, type Profile } from '../../profile/profile.ts';
import { colour, type Key, MUTED } from '../chart.ts';
import { visibleText } from '../markup.ts';
import { COLOURED, functionColour } from './functions.ts';

const LONGEST_NAME = 40;
/** Less is what rounding leaves of a difference. */
const LEAST_SECONDS = 1e-9;

export interface Layer extends Key {
  /** In the order of the profile's ranks. */
  seconds: number[];
}

function layer(name: string, paint: string, seconds: number[]): Layer {
  return { name: visibleText(name, LONGEST_NAME), colour: paint, shape: 'box', seconds };
}

function inMpiBeyond({ ranks }: Profile, columns: readonly number[][]): number[] {
  const left = ranks.map(({ inMpi }) => inMpi);
  for (const column of columns) {
    for (const [row, seconds] of column.entries())
      left[row] = Math.max(0, (left[row] ?? 0) - seconds);
  }
  return left;
}

/** From the bottom of a bar to its top. */
export function layersOf(profile: Profile): Layer[] {
  const { functions, ranks, record } = profile;
  const columns = functions.map((calls) => columnsOf(profile, calls)?.seconds ?? []);
  const canTellUnfinished =
    record.positions?.some((position) => position.function !== null) &&
    columns.every((column) => column.length > 0);
  const unfinished = canTellUnfinished ? inMpiBeyond(profile, columns) : [];
  return [
    layer(
      'outside MPI',
      'var(--idle)',
      ranks.map(({ outsideMpi }) => outsideMpi),
    ),
    ...functions
      .slice(0, COLOURED)
      .map(({ name }, at) => layer(name, functionColour(at), columns[at] ?? [])),
    layer('other MPI', MUTED, inMpiBeyond(profile, [...columns.slice(0, COLOURED), unfinished])),
    layer('a call that never returned', colour(COLOURED), unfinished),
  ].filter(({ seconds }) => greatest(seconds) >= LEAST_SECONDS);
}
