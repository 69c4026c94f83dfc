// Text that fits a terminal.
import type { ChalkInstance } from 'chalk';
import { printable } from '../base/terminal.ts';

export const SCREEN_COLUMNS = 100;
const NAME_COLUMNS = 9;
export const VALUE_COLUMNS: number = SCREEN_COLUMNS - NAME_COLUMNS;
const CUT = '...';

export type Fact = [name: string, value: string];

/** East Asian characters and emoji take two columns. */
export function widthOf(text: string): number {
  const wide = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/g;
  // An emoji is two code units already.
  return text.length + (text.match(wide)?.length ?? 0);
}

function startOf(text: string, columns: number): string {
  let start = '';
  for (const character of text) {
    if (widthOf(start + character) > columns) break;
    start += character;
  }
  return start;
}

export function clip(text: string, columns: number): string {
  return widthOf(text) <= columns ? text : startOf(text, columns - CUT.length) + CUT;
}

/** Breaks at spaces where it can. What `mostLines` cannot hold is cut off. */
export function wrap(text: string, columns: number, mostLines: number): string[] {
  const lines: string[] = [];
  let rest = text;
  while (lines.length < mostLines - 1) {
    const start = startOf(rest, columns);
    if (start === rest) break;
    const space = rest.lastIndexOf(' ', start.length);
    lines.push(space > 0 ? start.slice(0, space) : start);
    rest = rest.slice(space > 0 ? space + 1 : start.length);
  }
  return [...lines, clip(rest, columns)];
}

/** Without `mostLines`, the value stays whole on one line. */
export function renderFact(
  [name, value]: Fact,
  paint: ChalkInstance,
  mostLines?: number,
): string[] {
  const text = printable(value);
  const lines = mostLines ? wrap(text, VALUE_COLUMNS, mostLines) : [text];
  const style = name === 'PARTIAL' ? paint.bold.yellow : paint.dim;
  return lines.map((line, at) => style((at === 0 ? name : '').padEnd(NAME_COLUMNS)) + line);
}
