// The costliest functions, within the screen's width.
import type { ChalkInstance } from 'chalk';
import { printable } from '../../base/terminal.ts';
import { clip, SCREEN_COLUMNS, widthOf } from '../lines.ts';
import { countText } from './figures.ts';
import { type FunctionRow, jointRow, rowOf } from './function-rows.ts';
import type { Profile } from './profile.ts';
import { type Field, type Table, tableLines, tableOf } from './section.ts';
import { spreadFields, tallyFields } from './topics/functions.ts';

const GAP = 2;
const SHORTEST_NAME = 12;
const NEGLIGIBLE_SHARE = 0.001;

/** Other lines of the summary say the same, so these columns give way to long names, in this order. */
const DISPENSABLE = ['accelerated', 'time'];

/** At most, with its heading, and the rows of the folded functions and the total. */
export function tableHeight({ functions }: Profile, most: number): number {
  return 1 + Math.min(functions.length, most + 1) + (functions.length > 1 ? 1 : 0);
}

function widthsOf({ columns, rows }: Table): number[] {
  return columns.map(({ title }, at) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(printable(row[at] ?? ''))), title.length),
  );
}

function excessOf(table: Table): number {
  return widthsOf(table).reduce((soFar, width) => soFar + GAP + width, -GAP) - SCREEN_COLUMNS;
}

function roomForNames(table: Table): number {
  return (widthsOf(table)[0] ?? 0) - excessOf(table);
}

function rowsOf(profile: Profile, most: number): FunctionRow[] {
  const { functions } = profile;
  const rest = functions.length > most + 1 ? functions.slice(most) : [];
  return [
    ...functions.slice(0, functions.length - rest.length).map((calls) => rowOf(profile, calls)),
    ...(rest.length > 0 ? [jointRow(profile, `${rest.length} others`, rest)] : []),
    ...(functions.length > 1 ? [jointRow(profile, 'total', functions)] : []),
  ];
}

/** A long name that costs nothing is folded, so that it takes no column from the others. */
function rowsFor(profile: Profile, most: number, fields: Field<FunctionRow>[]): FunctionRow[] {
  const rows = rowsOf(profile, most);
  const room = roomForNames(tableOf(fields, rows));
  const tooLong = rows.findIndex(({ name }) => name.length > room);
  const isNegligible = tooLong > 1 && (rows[tooLong]?.share ?? 1) < NEGLIGIBLE_SHARE;
  return isNegligible ? rowsOf(profile, Math.min(tooLong, profile.functions.length - 2)) : rows;
}

export function summaryTable(profile: Profile, most: number, paint: ChalkInstance): string[] {
  let fields = [...tallyFields(countText), ...spreadFields(profile)];
  const rows = rowsFor(profile, most, fields);
  for (const dispensable of DISPENSABLE) {
    if (excessOf(tableOf(fields, rows)) > 0)
      fields = fields.filter(({ title }) => title !== dispensable);
  }
  const room = Math.max(SHORTEST_NAME, roomForNames(tableOf(fields, rows)));
  const clipped = rows.map((row) => ({ ...row, name: clip(printable(row.name), room) }));
  return tableLines(tableOf(fields, clipped), paint);
}
