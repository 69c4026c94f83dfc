import type { ChalkInstance } from 'chalk';
import { geometricMean } from '../analysis/paired.ts';
import { printable } from '../base/terminal.ts';
import { formatBytes, formatNumber } from '../base/units.ts';
import type { BenchRecord, BenchResult } from '../records/schema.ts';
import { explainFallback } from './fallbacks.ts';
import { type Column, renderTable } from './table.ts';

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
    { title: 'bus GB/s', cell: (row) => formatNumber(row.busbw_gbps) },
    { title: 'algorithm', cell: (row) => row.algorithm, align: 'left' },
  ];
}

export function renderBench({ results, failure }: BenchRecord, paint: ChalkInstance): string[] {
  if (results.length === 0) return ['Nothing was measured.'];
  const mean = formatNumber(geometricMean(results.map(({ speedup }) => speedup)));
  const fallbacks = new Set(results.flatMap(({ fallback }) => fallback ?? []));
  return [
    ...renderTable(columns(paint), results, paint),
    '',
    `Geometric mean speed-up: ${paint.bold(`${mean}x`)}.${failure ? '' : ' Every result was checked.'}`,
    ...[...fallbacks].map((name) =>
      printable(`"host" rows ran the MPI's own allreduce on both sides: ${explainFallback(name)}.`),
    ),
  ];
}
