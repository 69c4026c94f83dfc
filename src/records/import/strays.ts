// Lines of numbers that fit a table's columns and are none of its rows, such as a job script's own.
import { groupedBy } from '../../base/grouped.ts';
import type { Line } from './lines.ts';

export interface Candidate {
  line: Line;
  size: number;
  /** No two rows of a table have the same. */
  key: string;
}

/** A launcher's tag inside a row leaves a space behind. */
const WIDTH_SLACK = 2;

/** Undefined for a table whose spaces were squeezed, as on a web page. */
function usualWidth(rows: readonly Candidate[]): number | undefined {
  const padded = rows.filter(({ line }) => line.text.includes('  '));
  if (2 * padded.length < rows.length) return undefined;
  const byWidth = [...groupedBy(padded, ({ line }) => line.text.length)];
  return byWidth.toSorted(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

/** A row that was edited by hand is out of line too, but follows on and has a size of its own. */
function inLine(rows: readonly Candidate[]): readonly Candidate[] {
  const width = usualWidth(rows);
  if (width === undefined) return rows;
  const isAligned = ({ line }: Candidate): boolean =>
    Math.abs(line.text.length - width) <= WIDTH_SLACK;
  const taken = new Set(rows.filter(isAligned).map(({ key }) => key));
  const kept: Candidate[] = [];
  for (const [at, row] of rows.entries()) {
    const followsOn = kept.at(-1)?.line.number === row.line.number - 1;
    const leadsOn = rows[at + 1]?.size === 2 * row.size;
    if (isAligned(row) || (!taken.has(row.key) && (followsOn || leadsOn))) kept.push(row);
  }
  return kept;
}

/** One size that leaps ahead of the doubling must not condemn the rows after it. */
function ascending(rows: readonly Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const [at, row] of rows.entries()) {
    const before = kept.at(-1)?.size ?? -1;
    const after = rows[at + 1]?.size ?? Infinity;
    const leapsAhead = before < after && after < row.size && row.size !== 2 * before;
    if (row.size > before && !leapsAhead) kept.push(row);
  }
  return kept;
}

/** The lines that are the table's own. */
export function ownLines(rows: readonly Candidate[], mustAscend: boolean): Line[] {
  const firsts = (some: readonly Candidate[]): Candidate[] =>
    [...groupedBy(some, ({ key }) => key).values()].map(([first]) => first);
  return (mustAscend ? ascending : firsts)(inLine(rows)).map(({ line }) => line);
}
