import type { ChalkInstance } from 'chalk';
import { printable } from '../../base/terminal.ts';
import type { CheckResult, CheckRow, JobFailure } from '../../measure/check/result.ts';
import { clip, renderFact, SCREEN_COLUMNS, wrap } from '../lines.ts';
import { type Column, renderTable } from '../table.ts';
import { figureColumns, isComparison } from './columns.ts';
import { type Conclusion, conclusionOf } from './conclusion.ts';
import { factsOf } from './facts.ts';
import { failureTitle, outputEnd, rowsOfWorkingJobs } from './failures.ts';
import { type Reason, reasonsOf, verdictText } from './reasons.ts';

/** A line of the table: a row under some name, or without a row the titles of the columns. */
interface Line {
  name: string;
  row?: CheckRow;
}

const LONGEST_NAME = 60;
const MOST_LINES = 40;
/** The end of a log is what gets read, so a longer table is followed by its regressions. */
const ROWS_AT_A_GLANCE = 20;
const INDENT = '  ';

function colourOf(word: CheckRow['verdict'], paint: ChalkInstance): (text: string) => string {
  if (word === null || word === 'pass') return String;
  return { regression: paint.red, inconclusive: paint.yellow, improvement: paint.green }[word];
}

function prefixOf({ job, name }: CheckRow): string {
  return name.startsWith(`${job}: `) ? `${job}: ` : '';
}

/** A benchmark's rows stand under their job's name, which they then need not repeat. */
function linesOf(rows: readonly CheckRow[]): Line[] {
  return rows.flatMap((row, at) => {
    const prefix = prefixOf(row);
    const line = { name: (prefix && INDENT) + row.name.slice(prefix.length), row };
    const before = rows[at - 1];
    return before && prefixOf(before) === prefix
      ? line
      : [{ name: prefix ? row.job : 'job' }, line];
  });
}

function renderRows(
  result: CheckResult,
  rows: readonly CheckRow[],
  paint: ChalkInstance,
): string[] {
  const reasons = reasonsOf(result);
  const verdict: Column<CheckRow> = {
    title: isComparison(result) ? 'verdict' : '',
    cell: (row) => verdictText(row, reasons),
    align: 'left',
  };
  const columns: Column<Line>[] = [
    { title: '', cell: ({ name }) => clip(name, LONGEST_NAME), align: 'left' },
    ...[...figureColumns(result), verdict].map((column) => ({
      ...column,
      cell: ({ row }: Line) => (row ? column.cell(row) : column.title),
    })),
  ];
  const lines = linesOf(rows);
  const [, ...texts] = renderTable(columns, lines, paint);
  return texts.flatMap((text, at) => {
    const row = lines[at]?.row;
    if (row) return colourOf(row.verdict, paint)(text);
    return at === 0 ? paint.bold(text) : ['', paint.bold(text)];
  });
}

function paragraph(text: string, indent: string): string[] {
  return text
    .split('\n')
    .flatMap((line) => wrap(printable(line), SCREEN_COLUMNS - indent.length, MOST_LINES))
    .map((line) => indent + line);
}

function renderReason({ mark, concerns, text }: Reason, paint: ChalkInstance): string[] {
  const title = paragraph(`${mark} ${concerns}:`.trimStart(), '');
  return [...title.map((line) => paint.yellow(line)), ...paragraph(text, INDENT)];
}

function renderFailure(failure: JobFailure, paint: ChalkInstance): string[] {
  return [
    paint.red(`${printable(failureTitle(failure))}:`),
    ...paragraph(failure.message, INDENT),
    ...outputEnd(failure).map((line) => `${INDENT}${paint.dim('|')} ${line}`.trimEnd()),
  ];
}

function renderConclusion({ word, text }: Conclusion, paint: ChalkInstance): string {
  const colour =
    word === 'regression' || word === 'inconclusive' ? colourOf(word, paint) : paint.green;
  return `${paint.bold(colour(word))}: ${printable(text)}`;
}

export function renderCheck(
  result: CheckResult,
  paint: ChalkInstance,
  hasLostFile = false,
): string {
  const { failures, notes } = result;
  const rows = rowsOfWorkingJobs(result);
  const regressions = rows.filter(({ verdict }) => verdict === 'regression');
  const isBuried =
    rows.length > ROWS_AT_A_GLANCE &&
    regressions.length > 0 &&
    regressions.length <= rows.length / 2;
  const blocks = [
    factsOf(result).flatMap((fact) => renderFact(fact, paint, MOST_LINES)),
    renderRows(result, rows, paint),
    ...[...reasonsOf(result).values()].map((reason) => renderReason(reason, paint)),
    notes.flatMap((note) => paragraph(note, '')),
    isBuried
      ? ['The regressions among these rows:', ...renderRows(result, regressions, paint)]
      : [],
    ...failures.map((failure) => renderFailure(failure, paint)),
    [renderConclusion(conclusionOf(result, hasLostFile), paint)],
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
