import type { ChalkInstance } from 'chalk';
import { printable } from '../base/terminal.ts';
import { widthOf } from './lines.ts';
import type { Sheet } from './sheet.ts';

export interface Column<Row> {
  title: string;
  cell(row: Row): string;
  align?: 'left';
  style?(row: Row): (text: string) => string;
}

/** Numbers are the rule, so columns align right unless they say otherwise. */
export function renderTable<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  paint: ChalkInstance,
): string[] {
  const rendered = columns.map((column, index) => {
    const cells = rows.map((row) => printable(column.cell(row)));
    const width = cells.reduce(
      (widest, cell) => Math.max(widest, widthOf(cell)),
      column.title.length,
    );
    const pad = (text: string): string => {
      const padding = ' '.repeat(width - widthOf(text));
      if (column.align !== 'left') return padding + text;
      return index === columns.length - 1 ? text : text + padding;
    };
    return [
      paint.bold(pad(column.title)),
      ...rows.map((row, line) => (column.style?.(row) ?? String)(pad(cells[line] ?? ''))),
    ];
  });
  return Array.from({ length: rows.length + 1 }, (_, line) =>
    rendered
      .map((cells) => cells[line])
      .join('  ')
      .trimEnd(),
  );
}

/** With the cells as the terminal has them. */
export function tableAsSheet<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): Sheet {
  return {
    columns: columns.map(({ title }) => title),
    rows: rows.map((row) => columns.map((column) => column.cell(row))),
  };
}
