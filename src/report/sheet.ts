// Results as plain tables, for spreadsheets and for Markdown.
import { printable } from '../base/terminal.ts';

/** Null is a value that is not known, and never a zero. */
export type Cell = string | number | null;

export interface Sheet {
  columns: readonly string[];
  rows: readonly (readonly Cell[])[];
}

/** A spreadsheet runs text that begins like a formula, unless an apostrophe comes first. */
function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = printable(cell).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  return /[",;]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function toCsv({ columns, rows }: Sheet): string {
  return [columns, ...rows].map((row) => `${row.map(csvCell).join(',')}\n`).join('');
}

/** Makes no markup, link or mention. An underscore inside a word is safe, and MPI's names have them. */
export function markdownText(text: string): string {
  return printable(text).replace(
    /[\\`*[\]<>|&~#$@!]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/|\w+:)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= )/giu,
    '\\$&',
  );
}

function markdownRow(cells: readonly Cell[]): string {
  return `| ${cells.map((cell) => (typeof cell === 'string' ? markdownText(cell) : (cell ?? ''))).join(' | ')} |\n`;
}

/** A column is aligned right if all its cells begin with a number. */
export function toMarkdown({ columns, rows }: Sheet): string {
  const rules = columns.map((_, at) =>
    rows.every((row) => /^[-+]?(\d|$)/.test(String(row[at] ?? ''))) ? '--:' : '---',
  );
  return `${markdownRow(columns)}|${rules.join('|')}|\n${rows.map(markdownRow).join('')}`;
}
