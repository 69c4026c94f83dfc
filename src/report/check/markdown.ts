// The summary: what needs attention comes first, and is the last to be left out.
import { counted } from '../../base/units.ts';
import type { CheckResult, CheckRow, JobFailure } from '../../measure/check/result.ts';
import { markdownText, toMarkdown } from '../sheet.ts';
import { type Column, tableAsSheet } from '../table.ts';
import { figureColumns, isComparison } from './columns.ts';
import { conclusionOf } from './conclusion.ts';
import { factsOf } from './facts.ts';
import { failureTitle, outputEnd, rowsOfWorkingJobs } from './failures.ts';
import { reasonsOf, verdictText } from './reasons.ts';

export const SUMMARY_HEADING = '### hpcrun check';
const MOST_UNFOLDED = 10;
const URGENCY: readonly CheckRow['verdict'][] = ['regression', 'inconclusive', 'improvement'];

function prose(text: string): string {
  return markdownText(text.replaceAll('\n', ' '));
}

function failureBlock(failure: JobFailure): string {
  const lines = outputEnd(failure);
  // An indented block has no fence that the output could close.
  const output = lines.length > 0 ? `\n${lines.map((line) => `    ${line}\n`).join('')}` : '';
  return `**${prose(failureTitle(failure))}**: ${prose(failure.message)}\n${output}`;
}

function tableOf(result: CheckResult, rows: readonly CheckRow[]): string {
  const reasons = reasonsOf(result);
  const verdict: Column<CheckRow> = { title: 'verdict', cell: (row) => verdictText(row, reasons) };
  const columns: Column<CheckRow>[] = [
    ...(rows.some((row) => verdict.cell(row) !== '') ? [verdict] : []),
    { title: 'name', cell: ({ name }) => name },
    ...figureColumns(result),
  ];
  return rows.length > 0 ? toMarkdown(tableAsSheet(columns, rows)) : '';
}

function quietBlock(result: CheckResult, rows: readonly CheckRow[]): string {
  const table = tableOf(result, rows);
  if (rows.length <= MOST_UNFOLDED) return table;
  const title = `${counted(rows.length, 'row')} ${isComparison(result) ? 'passed' : 'measured'}`;
  return `<details><summary>${title}</summary>\n\n${table}\n</details>\n`;
}

function headOf(result: CheckResult): string {
  const { word, text } = conclusionOf(result);
  return `${SUMMARY_HEADING}: ${word}\n\n${prose(text)}\n`;
}

/** With at most `most` entries in each of its lists. */
function summaryOf(result: CheckResult, most: number): string {
  const rows = rowsOfWorkingJobs(result);
  const urgent = URGENCY.flatMap((verdict) => rows.filter((row) => row.verdict === verdict));
  const quiet = rows.filter(({ verdict }) => !URGENCY.includes(verdict));
  const remarks = [
    ...[...reasonsOf(result).values()].map(
      ({ mark, concerns, text }) => `**${prose(`${mark} ${concerns}`)}**: ${prose(text)}\n`,
    ),
    ...result.notes.map((note) => `${prose(note)}\n`),
  ];
  const isCut = Math.max(rows.length, remarks.length, result.failures.length) > most;
  return [
    headOf(result),
    ...result.failures.slice(0, most).map(failureBlock),
    tableOf(result, urgent.slice(0, most)),
    ...remarks.slice(0, most),
    quietBlock(result, quiet.slice(0, Math.max(0, most - urgent.length))),
    isCut ? 'The rest is left out for lack of room; the log has all of it.\n' : '',
    factsOf(result)
      .map(([name, value]) => `- ${name}: ${prose(value)}\n`)
      .join(''),
  ]
    .filter(Boolean)
    .join('\n');
}

/** Where there is too little room for anything else, it is the verdict alone, which may not fit either. */
export function checkMarkdown(result: CheckResult, mostBytes = Infinity): string {
  const entries = result.rows.length + result.notes.length + result.failures.length;
  for (let most = entries + 1; most > 0; most = Math.floor(most / 2)) {
    const summary = summaryOf(result, most);
    if (Buffer.byteLength(summary) <= mostBytes) return summary;
  }
  return headOf(result);
}
