// The output of OSU, the Intel MPI Benchmarks or nccl-tests, as a record.
import { Refusal } from '../../base/errors.ts';
import { notice } from '../../base/terminal.ts';
import { counted, formatBytes, listed } from '../../base/units.ts';
import { VERSION } from '../../base/version.ts';
import type { ImportRecord, SkippedLine } from '../schema.ts';
import { FORMAT, newRunId } from '../store.ts';
import { linesOf, withoutHosts } from './lines.ts';
import { gatherRepeats, type Repeats, resultOf } from './results.ts';
import { findSections, isHeader } from './sections.ts';
import { isSkipped, type Row } from './tool.ts';

export const LARGEST_OUTPUT: number = 64 * 1024 * 1024;
const MOST_ROWS = 100_000;
const MOST_NOTICES = 10;

function tellSkipped(skipped: readonly SkippedLine[], path: string): void {
  for (const { line, reason } of skipped.slice(0, MOST_NOTICES))
    notice(`${path}, line ${line}: left out: ${reason}`);
  if (skipped.length > MOST_NOTICES)
    notice(`${path}: ${counted(skipped.length - MOST_NOTICES, 'more row')} left out`);
}

function tellRepeats(gathered: readonly Repeats[], path: string): void {
  const [first, second] = gathered.find((repeats) => repeats.length > 1) ?? [];
  if (!first || !second) return;
  notice(
    `${path}, line ${second.line}: another run of ${first.name} begins, after that of line ${first.line}. Each time is the median of the runs; if they differ in ranks or settings, split the file`,
  );
}

/** What the file says of its ranks wins over what the user says. */
function withRanks(rows: readonly Row[], ranks: number | undefined, path: string): Row[] {
  const other = rows.find((row) => row.ranks !== null && row.ranks !== ranks);
  if (ranks !== undefined && other)
    notice(
      `${path}, line ${other.line}: the file says that this ran on ${counted(other.ranks ?? 0, 'rank')}, which stands against --ranks ${ranks}`,
    );
  return rows.map((row) => ({ ...row, ranks: row.ranks ?? ranks ?? null }));
}

/** Warns of rows that it leaves out. The record is not stored, and has no commit. */
export function importText(text: string, path: string, options: { ranks?: number }): ImportRecord {
  if (text.length > LARGEST_OUTPUT)
    throw new Refusal(
      `${path} is larger than the limit of ${formatBytes(LARGEST_OUTPUT)}; split it`,
    );
  const lines = withoutHosts(linesOf(text, path), isHeader);
  const { tool, sections } = findSections(lines, path);
  if (lines.filter((line) => /^\s*\d/.test(line.text)).length > MOST_ROWS)
    throw new Refusal(`${path} has more than the limit of ${MOST_ROWS} rows; split it`);
  const readings = tool.read(sections, path).toSorted((a, b) => a.line - b.line);
  const skipped = readings.filter((reading) => isSkipped(reading));
  const rows = readings.flatMap((reading) => (isSkipped(reading) ? [] : reading));
  tellSkipped(skipped, path);
  if (rows.length === 0)
    throw new Refusal(
      `${path}, line ${sections[0]?.header.number}: the table has no good row; run the benchmark again, and keep all its output`,
    );
  const gathered = gatherRepeats(withRanks(rows, options.ranks, path));
  tellRepeats(gathered, path);
  const results = gathered.map(resultOf);
  const versions = new Set(lines.flatMap((line) => tool.banner.exec(line.text)?.[1] ?? []));
  return {
    format: FORMAT,
    id: newRunId(),
    label: null,
    hpcrun: VERSION,
    started_at: new Date().toISOString(),
    directory: process.cwd(),
    git: null,
    kind: 'import',
    ranks: results.reduce((most, { ranks }) => Math.max(most, ranks ?? 0), 0) || null,
    source: { path, tool: tool.name, version: listed([...versions]) || null },
    results,
    skipped,
  };
}
