// Bandwidths as nccl-tests defines them, so that all tools' agree with each other and with `bench`.
import type { ImportedResult } from '../schema.ts';
import type { Row } from './tool.ts';

const WITH_BLOCKS = /^i?(?:(?:all)?gatherv?|scatterv?|alltoall[vw]?|reduce_scatter(?:_block)?)$/;

/** What the busiest link carries, as a multiple of the buffer. NaN stands for unknown. */
function busFactor(collective: string, ranks: number): number {
  if (/^i?(?:bcast|reduce)$/.test(collective)) return 1;
  if (/^i?allreduce$/.test(collective)) return (2 * (ranks - 1)) / ranks;
  return WITH_BLOCKS.test(collective) ? (ranks - 1) / ranks : Number.NaN;
}

function known(value: number | undefined): number | null {
  return value !== undefined && Number.isFinite(value) ? value : null;
}

export function bandwidthsOf(
  { name, bytes, isOfAllBlocks, ranks, printed }: Row,
  timeUs: number,
): Pick<ImportedResult, 'algbw_gbps' | 'busbw_gbps'> {
  if (name.includes('barrier')) return { algbw_gbps: null, busbw_gbps: null };
  const collective = name.replace(/_(?:init|pure)$/, '');
  const factor = busFactor(collective, ranks ?? Number.NaN);
  if (printed && Number.isNaN(factor))
    return { algbw_gbps: known(printed.algbw), busbw_gbps: known(printed.busbw) };
  const blocks = WITH_BLOCKS.test(collective) && !isOfAllBlocks ? (ranks ?? Number.NaN) : 1;
  const algbw = (bytes * blocks) / timeUs / 1000;
  return { algbw_gbps: known(algbw), busbw_gbps: known(algbw * factor) };
}
