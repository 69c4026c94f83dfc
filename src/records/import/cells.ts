// Telling a table's rows from the noise between them, and whole rows from damaged ones.
import { shortened } from '../../base/units.ts';
import type { SkippedLine } from '../schema.ts';
import { type Line, wordsOf } from './lines.ts';
import { ownLines } from './strays.ts';
import { isSkipped } from './tool.ts';

export interface Cells {
  line: Line;
  /** By the column's title. */
  values: ReadonlyMap<string, string>;
}

export interface Layout {
  columns: readonly string[];
  /** What a column holds, if not a number. */
  forms: ReadonlyMap<string, RegExp>;
  /** The first line after the table. */
  end: RegExp;
  /** For a table that has each size once. */
  sizes?: { column: string; mustAscend: boolean };
  split?(text: string): string[];
}

export const NUMBER = /^\d{1,18}(?:\.\d*)?(?:e[-+]?\d\d?)?$/i;
/** Up to 15 digits are exact in a double. */
export const WHOLE = /^\d{1,15}$/;
/** For columns that are not used, where the tools also print -0.00 and nan. */
export const ANY_NUMBER = /^-?(?:\d[\d.]*(?:e[-+]?\d+)?|nan|inf)$/i;
const USUAL_DECIMALS = 2;

export function skip(line: Line, cause: SkippedLine['cause'], reason: string): SkippedLine {
  return { line: line.number, cause, reason };
}

export function wrongResult(line: Line, name: string, bytes: number, fault: string): SkippedLine {
  return { ...skip(line, 'wrong_result', `${name} of ${bytes} bytes ${fault}`), name, bytes };
}

function quoted(line: Line): string {
  return `'${shortened(wordsOf(line.text).join(' '))}'`;
}

/** Unlike "2 total processes killed". */
function beginsLikeRow(words: readonly string[]): boolean {
  const [first = '', second = ''] = words;
  if (!/^-?\d[\d.,]*[a-z]{0,3}$/i.test(first)) return false;
  return (
    words.length <= 2 || /^-?\d/.test(second) || words.some((word) => /^\d+\.\d\d$/.test(word))
  );
}

function misfit(words: readonly string[], { columns, forms }: Layout): number {
  return columns.findIndex((title, at) => !(forms.get(title) ?? ANY_NUMBER).test(words[at] ?? ''));
}

/** A row that is whole, but for the noise before it or its missing header. */
function endsLikeRow(line: Line, layout: Layout): boolean {
  const { length } = layout.columns;
  const tail = wordsOf(line.text).slice(-length);
  const digits = /\d{1,15}$/.exec(tail[0] ?? '')?.[0] ?? '';
  return length > 1 && /\d\.\d/.test(line.text) && misfit(tail.with(0, digits), layout) < 0;
}

function decimalsOf({ text }: Line): number {
  return /\.(\d+)$/.exec(text)?.[1]?.length ?? 0;
}

/** A last number has lost digits if the rows before it have more decimals. */
function hasLostDigits(last: Line, earlier: readonly Line[], { columns, forms }: Layout): boolean {
  if (forms.get(columns.at(-1) ?? '') !== NUMBER) return false;
  const fewest = earlier.reduce((least, line) => Math.min(least, decimalsOf(line)), Infinity);
  const before = earlier.at(-1);
  if (!last.isEnded) return decimalsOf(last) < Math.max(before ? fewest : 0, USUAL_DECIMALS);
  return before !== undefined && decimalsOf(last) < fewest && last.text.length < before.text.length;
}

function cutOff(line: Line): SkippedLine {
  return skip(line, 'cut_off', `the row ${quoted(line)} is cut off`);
}

function cellsOf(line: Line, layout: Layout): Cells | SkippedLine {
  const { columns } = layout;
  const words = layout.split?.(line.text) ?? wordsOf(line.text);
  const at = misfit(words, layout);
  if (at < 0 && words.length === columns.length)
    return { line, values: new Map(columns.map((title, index) => [title, words[index] ?? ''])) };
  if (at >= words.length || (at === words.length - 1 && !line.isEnded)) return cutOff(line);
  const fault =
    at < 0
      ? `has more than the header's ${columns.length} columns`
      : `has '${shortened(words[at] ?? '')}' under '${columns[at]}'`;
  return skip(line, 'unreadable', `the row ${quoted(line)} ${fault}`);
}

function withoutStrays(rows: readonly Cells[], { sizes }: Layout): Line[] {
  if (!sizes) return rows.map(({ line }) => line);
  const candidates = rows.map((cells) => {
    const size = numberIn(cells, sizes.column) ?? 0;
    return { line: cells.line, size, key: `${size} ${cells.values.get('Group') ?? ''}` };
  });
  return ownLines(candidates, sizes.mustAscend);
}

export function readCells(lines: readonly Line[], layout: Layout): (Cells | SkippedLine)[] {
  const end = lines.findIndex(({ text }) => layout.end.test(text));
  const inside = new Map(
    (end < 0 ? lines : lines.slice(0, end))
      .filter(({ text }) => beginsLikeRow(wordsOf(text)))
      .map((line) => [line, cellsOf(line, layout)]),
  );
  const whole = [...inside.values()].flatMap((cells) => (isSkipped(cells) ? [] : cells));
  const earlier = withoutStrays(whole, layout);
  const own = new Set(earlier);
  const last = earlier.pop();
  return lines.flatMap((line) => {
    if (line === last && hasLostDigits(last, earlier, layout)) return cutOff(line);
    const cells = inside.get(line);
    if (cells && (isSkipped(cells) || own.has(line))) return cells;
    if (cells)
      return skip(line, 'unreadable', `${quoted(line)} does not fit the table's sizes or layout`);
    if (/^\s*#/.test(line.text) || !endsLikeRow(line, layout)) return [];
    return skip(line, 'unreadable', `the row ${quoted(line)} has text before it, or no header`);
  });
}

export function numberIn({ values }: Cells, title: string): number | undefined {
  const text = values.get(title);
  return text === undefined ? undefined : Number(text);
}

/** From a time's column, or as one message's share of a second from a column of MB/s. */
export function timeIn(cells: Cells, title: string, bytes: number): number | SkippedLine {
  const value = Number(cells.values.get(title));
  if (!/MB\/s|Mbytes/.test(title)) return value;
  if (value > 0) return bytes / value;
  return skip(cells.line, 'not_measured', `a bandwidth of 0 at ${bytes} bytes gives no time`);
}
