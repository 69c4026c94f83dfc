import type { ChalkInstance } from 'chalk';
import { geometricMean } from '../analysis/paired.ts';
import { printable } from '../base/terminal.ts';
import { formatBytes, formatNumber } from '../base/units.ts';
import { isReduction } from '../measure/bench-shapes.ts';
import type { BenchRecord, BenchResult } from '../records/schema.ts';
import { COLLECTIVES } from '../settings/collectives.ts';
import { explainFallback } from './fallbacks.ts';
import { type Column, renderTable } from './table.ts';

function hostFor(fallback: string): string {
  return `host (${fallback})`;
}

function columns(paint: ChalkInstance): Column<BenchResult>[] {
  const byVerdict = ({ speedup_low, speedup_high }: BenchResult): ((text: string) => string) => {
    if (speedup_low > 1) return paint.green;
    return speedup_high < 1 ? paint.red : String;
  };
  return [
    { title: 'size', cell: (row) => formatBytes(row.bytes) },
    { title: 'host µs', cell: (row) => formatNumber(row.host_us) },
    { title: 'hpcrun µs', cell: (row) => formatNumber(row.time_us) },
    { title: 'speed-up', cell: (row) => `${formatNumber(row.speedup)}x`, style: byVerdict },
    {
      title: '95% interval',
      cell: (row) => `${formatNumber(row.speedup_low)} - ${formatNumber(row.speedup_high)}`,
    },
    { title: 'bus GB/s', cell: (row) => (row.bytes > 0 ? formatNumber(row.busbw_gbps) : '-') },
    {
      title: 'algorithm',
      cell: (row) => (row.fallback ? hostFor(row.fallback) : row.algorithm),
      align: 'left',
    },
  ];
}

function meanSpeedup(results: readonly BenchResult[]): string {
  return `${formatNumber(geometricMean(results.map(({ speedup }) => speedup)))}x`;
}

/** Cut from one table, so that the columns of all sections line up. */
function sections(results: readonly BenchResult[], paint: ChalkInstance): string[] {
  const [heading = '', ...lines] = renderTable(columns(paint), results, paint);
  const names = new Set(results.map(({ name }) => name));
  return [...names].flatMap((name) => {
    const own = results.filter((row) => row.name === name);
    return [
      `${paint.bold(printable(name))}: geometric mean ${meanSpeedup(own)}`,
      heading,
      ...lines.filter((_, at) => results[at]?.name === name),
      '',
    ];
  });
}

/** Records that name no collectives are from when allreduce was the only one. */
export function benchSubject({ collectives = ['allreduce'], type, op }: BenchRecord): string {
  const isAll = COLLECTIVES.every((name) => collectives.includes(name));
  const names = isAll ? 'all collectives' : collectives.join(', ');
  if (collectives.some(isReduction)) return `${names} (${type} ${op})`;
  return names === 'barrier' ? names : `${names} (${type})`;
}

export function renderBench(record: BenchRecord, paint: ChalkInstance): string[] {
  const { collectives = [], results, failure } = record;
  if (results.length === 0) return ['Nothing was measured.'];
  const fallbacks = new Set(results.flatMap(({ fallback }) => fallback ?? []));
  const isOfSeveral = collectives.length > 1;
  const scope = isOfSeveral ? ' over all rows' : '';
  return [
    ...(isOfSeveral
      ? sections(results, paint)
      : [...renderTable(columns(paint), results, paint), '']),
    `Geometric mean speed-up${scope}: ${paint.bold(meanSpeedup(results))}.${failure ? '' : ' Every result was checked.'}`,
    ...[...fallbacks].map((name) =>
      printable(
        `"${hostFor(name)}" rows ran the MPI's own function on both sides: ${explainFallback(name)}.`,
      ),
    ),
  ];
}
