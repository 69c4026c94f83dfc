// The costliest functions, within the screen's width.
import type { ChalkInstance } from 'chalk';
import { clip, SCREEN_COLUMNS, visible, widthOf } from '../lines.ts';
import { countText } from './figures.ts';
import { jointRow, rowOf } from './function-rows.ts';
import type { Profile } from './profile.ts';
import { type Table, tableLines, tableOf } from './section.ts';
import { spreadFields, tallyFields } from './topics/functions.ts';

const GAP = 2;
const SHORTEST_NAME = 12;

/** Other lines of the summary say the same, so these columns give way to long names, in this order. */
const DISPENSABLE = ['accelerated', 'time'];

/** With its heading, and the rows of the folded functions and the total. */
export function tableHeight({ functions }: Profile, most: number): number {
  return 1 + Math.min(functions.length, most + 1) + (functions.length > 1 ? 1 : 0);
}

function widthsOf({ columns, rows }: Table): number[] {
  return columns.map(({ title }, at) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(visible(row[at] ?? ''))), title.length),
  );
}

function excessOf(table: Table): number {
  return widthsOf(table).reduce((soFar, width) => soFar + GAP + width, -GAP) - SCREEN_COLUMNS;
}

export function summaryTable(profile: Profile, most: number, paint: ChalkInstance): string[] {
  const { functions } = profile;
  const rest = functions.length > most + 1 ? functions.slice(most) : [];
  const rows = [
    ...functions.slice(0, functions.length - rest.length).map((calls) => rowOf(profile, calls)),
    ...(rest.length > 0 ? [jointRow(profile, `${rest.length} others`, rest)] : []),
    ...(functions.length > 1 ? [jointRow(profile, 'total', functions)] : []),
  ];
  let fields = [...tallyFields(countText), ...spreadFields(profile)];
  for (const dispensable of DISPENSABLE) {
    if (excessOf(tableOf(fields, rows)) > 0)
      fields = fields.filter(({ title }) => title !== dispensable);
  }
  const table = tableOf(fields, rows);
  const room = Math.max(SHORTEST_NAME, (widthsOf(table)[0] ?? 0) - excessOf(table));
  const clipped = rows.map((row) => ({ ...row, name: clip(visible(row.name), room) }));
  return tableLines(tableOf(fields, clipped), paint);
}
