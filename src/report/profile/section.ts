// One list of fields gives both the table for people and the sheet for programs.
import type { ChalkInstance } from 'chalk';
import type { Cell, Sheet } from '../sheet.ts';
import { type Column, renderTable } from '../table.ts';
import { type Figure, UNKNOWN } from './figures.ts';
import type { Profile } from './profile.ts';

const BAR_COLUMNS = 30;

export interface Field<Row> {
  /** Without one, the field is only in the sheet. */
  title?: string;
  /** Without one, the field is only in the table. */
  key?: string;
  value(row: Row): Cell;
  /** For numbers, which align right. */
  figure?: Figure;
}

export interface Table {
  columns: Pick<Column<unknown>, 'title' | 'align'>[];
  rows: string[][];
}

export interface Section {
  title: string;
  table: Table;
  notes: string[];
}

/** `rank` narrows a topic to one counted rank. */
export interface Topic {
  section(profile: Profile, rank?: number): Section;
  sheet(profile: Profile, rank?: number): Sheet;
  /** False for a record that is too old or too damaged to have it. */
  isIn(profile: Profile): boolean;
}

function cellText<Row>(field: Field<Row>, row: Row): string {
  const value = field.value(row);
  return typeof value === 'string' ? value : (field.figure?.(value) ?? UNKNOWN);
}

export function tableOf<Row>(fields: readonly Field<Row>[], rows: readonly Row[]): Table {
  const shown = fields.filter(({ title }) => title !== undefined);
  return {
    columns: shown.map(({ title = '', figure }) => ({ title, align: figure ? undefined : 'left' })),
    rows: rows.map((row) => shown.map((field) => cellText(field, row))),
  };
}

export function sheetOf<Row>(fields: readonly Field<Row>[], rows: readonly Row[]): Sheet {
  const kept = fields.filter(({ key }) => key !== undefined);
  return {
    columns: kept.map(({ key = '' }) => key),
    rows: rows.map((row) => kept.map((field) => field.value(row))),
  };
}

export function tableLines({ columns, rows }: Table, paint: ChalkInstance): string[] {
  return renderTable(
    columns.map((column, at) => ({ ...column, cell: (row: string[]) => row[at] ?? '' })),
    rows,
    paint,
  );
}

function bar(share: number): string {
  return '█'.repeat(Math.round(share * BAR_COLUMNS)) || (share > 0 ? '▏' : '');
}

export function barField<Row>(share: (row: Row) => number | null): Field<Row> {
  return { title: '', value: (row) => bar(share(row) ?? 0) };
}
