// The smallest changes to a TOML text that set or remove a key.
import { type Layout, type Pair, scanLayout, type Table } from './layout.ts';
import { keyAt } from './read.ts';

const BOM = '\ufeff';

function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function startOfLine(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !`\r\n${BOM}`.includes(text.charAt(start - 1))) start--;
  return start;
}

function endOfLine(text: string, offset: number): number {
  return offset + text.slice(offset).search(/[\r\n]|$/);
}

export function pairsFor(layout: Layout, key: string): Pair[] {
  return layout.pairs.filter(({ path }) => keyAt(path) === key);
}

/** A comment beside the pair stays. */
function removePair(text: string, pair: Pair): string {
  const end = pair.end + (/^[ \t]*(?:,[ \t]*)?/.exec(text.slice(pair.end))?.[0].length ?? 0);
  const lineStart = startOfLine(text, pair.start);
  const isAlone = text.slice(lineStart, pair.start).trim() === '' && end === endOfLine(text, end);
  if (isAlone && end === text.length) return text.slice(0, lineStart).replace(/\r?\n$|\r$/, '');
  if (isAlone) return splice(text, lineStart, end + (text.startsWith('\r\n', end) ? 2 : 1));
  const before = text.slice(lineStart, pair.start).trimEnd();
  // TOML 1.0 allows no comma after an inline table's last pair.
  if (text[end] === '}' && before.endsWith(','))
    return splice(text, lineStart + before.length - 1, pair.end);
  return splice(text, pair.start, end);
}

function removePairs(text: string, pairs: readonly Pair[]): string {
  return pairs.reduceRight(removePair, text);
}

export function withoutKey(text: string, key: string): string {
  return removePairs(text, pairsFor(scanLayout(text), key));
}

/** The innermost table that can hold the key. */
function tableFor({ root, tables }: Layout, key: string): Table {
  const fits = ({ kind, path }: Table): boolean =>
    kind !== 'array' && key.startsWith(`${path.join('.').toLowerCase()}.`);
  return tables.filter(fits).toSorted((a, b) => b.path.length - a.path.length)[0] ?? root;
}

/** The comments right above a table belong to it. */
function startOfCommentsAbove(text: string, table: Table): number {
  let start = startOfLine(text, table.start);
  while (start > (text.startsWith(BOM) ? 1 : 0)) {
    const above = startOfLine(text, start - (text.endsWith('\r\n', start) ? 2 : 1));
    if (!text.slice(above, start).trimStart().startsWith('#')) break;
    start = above;
  }
  return start;
}

function addPair(text: string, layout: Layout, key: string, literal: string): string {
  const table = tableFor(layout, key);
  const name = table.kind === 'root' ? key : key.slice(table.path.join('.').length + 1);
  const pair = `${name} = ${literal}`;
  const last = layout.pairs.findLast((other) => other.table === table);
  if (table.kind === 'inline') {
    const at = last?.end ?? table.start + 1;
    return splice(text, at, at, last ? `, ${pair}` : ` ${pair} `);
  }
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  if (last || table.kind === 'header') {
    const indent = last ? text.slice(startOfLine(text, last.start), last.start) : '';
    const at = endOfLine(text, last?.end ?? table.start);
    return splice(text, at, at, newline + indent + pair);
  }
  const [firstTable] = layout.tables;
  if (firstTable) {
    const at = startOfCommentsAbove(text, firstTable);
    return splice(text, at, at, pair + newline + newline);
  }
  const isLineOpen = startOfLine(text, text.length) < text.length;
  return isLineOpen ? text + newline + pair : text + pair + newline;
}

/** `literal` is the value in TOML. Other spellings of the key go. */
export function withKey(text: string, key: string, literal: string): string {
  const layout = scanLayout(text);
  const [first, ...repeats] = pairsFor(layout, key);
  if (!first) return addPair(text, layout, key, literal);
  return splice(removePairs(text, repeats), first.valueStart, first.end, literal);
}
