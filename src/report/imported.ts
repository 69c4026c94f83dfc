import type { ChalkInstance } from 'chalk';
import { groupedBy } from '../base/grouped.ts';
import { printable } from '../base/terminal.ts';
import { counted, formatBytes, formatNumber, listed } from '../base/units.ts';
import type { ImportedResult, ImportRecord } from '../records/schema.ts';
import type { Sheet } from './sheet.ts';
import { type Column, renderTable } from './table.ts';

const FIGURES = [
  ['time µs', 'time_us'],
  ['in-place µs', 'in_place_us'],
  ['overall µs', 'overall_us'],
  ['alg GB/s', 'algbw_gbps'],
  ['bus GB/s', 'busbw_gbps'],
] as const;
const FIELDS = ['name', 'variant', 'ranks', 'bytes', 'block_bytes'] as const;

export function describeTool({ source }: ImportRecord): string {
  return source.version ? `${source.tool} ${source.version}` : source.tool;
}

/** Only the columns that have something to show. */
function columnsFor(results: readonly ImportedResult[]): Column<ImportedResult>[] {
  const figures = FIGURES.filter(([, field]) =>
    results.some((row) => typeof row[field] === 'number'),
  );
  const hasRuns = results.some(({ samples_us }) => samples_us.length > 1);
  return [
    { title: 'size', cell: (row) => formatBytes(row.bytes) },
    ...figures.map(([title, field]) => ({
      title,
      cell: ({ [field]: value }: ImportedResult) =>
        typeof value === 'number' ? formatNumber(value) : '-',
    })),
    ...(hasRuns
      ? [{ title: 'runs', cell: (row: ImportedResult) => String(row.samples_us.length) }]
      : []),
  ];
}

export function seriesTitle({
  name,
  variant,
  ranks,
}: Pick<ImportedResult, 'name' | 'variant' | 'ranks'>): string {
  return `${name}${variant ? ` (${variant})` : ''}${ranks === null ? '' : ` on ${counted(ranks, 'rank')}`}`;
}

function tables(results: readonly ImportedResult[], paint: ChalkInstance): string[] {
  return [...groupedBy(results, seriesTitle)].flatMap(([title, rows]) =>
    ['', paint.bold(printable(title))].concat(renderTable(columnsFor(rows), rows, paint)),
  );
}

function notes({ results, skipped = [] }: ImportRecord): string[] {
  const wrong = skipped.filter(({ cause }) => cause === 'wrong_result');
  const linesOf = (some: typeof skipped): string =>
    `${some.length > 1 ? 'lines' : 'line'} ${listed(some.map(({ line }) => String(line)))}`;
  const others = skipped.filter(({ cause }) => cause !== 'wrong_result');
  return [
    wrong.length > 0 && `Left out for wrong results: ${linesOf(wrong)}.`,
    others.length > 0 && `Left out for want of a whole time: ${linesOf(others)}.`,
    results.some(({ block_bytes, bytes }) => block_bytes !== undefined && block_bytes !== bytes) &&
      "Sizes are the file's: where a collective has a block for each rank, they cover all blocks.",
    results.some(
      ({ ranks, name }) => ranks === null && /reduce|gather|scatter|alltoall/.test(name),
    ) && 'The file has no rank count, which bandwidths need; give it with --ranks.',
  ].filter((note) => note !== false);
}

export function renderImport(record: ImportRecord, paint: ChalkInstance): string {
  const { source, label, git, results } = record;
  const facts = [
    ['tool', describeTool(record)],
    ['label', label],
    ['commit', git && `${git.commit.slice(0, 12)}, when it was imported`],
  ] as const;
  const footnotes = notes(record);
  const lines = [
    paint.bold(printable(source.path)),
    ...facts.flatMap(([name, value]) =>
      value ? paint.dim(name.padEnd(9)) + printable(value) : [],
    ),
    ...tables(results, paint),
    ...(footnotes.length > 0 ? ['', ...footnotes] : []),
  ];
  return `${lines.join('\n')}\n`;
}

export function importSheet({ results }: ImportRecord): Sheet {
  const fields = [...FIELDS, ...FIGURES.map(([, field]) => field)];
  return {
    columns: [...fields, 'runs'],
    rows: results.map((row) => [
      ...fields.map((field) => row[field] ?? null),
      row.samples_us.length,
    ]),
  };
}
