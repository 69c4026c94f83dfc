// One result for each row, with the same row of later runs as further samples.
import { median } from '../../analysis/paired.ts';
import { groupedBy } from '../../base/grouped.ts';
import type { ImportedResult } from '../schema.ts';
import { bandwidthsOf } from './bandwidth.ts';
import type { Row } from './tool.ts';

export type Repeats = [Row, ...Row[]];

function variantOf({ variant, groups }: Row): string | null {
  return [groups && `${groups} groups`, ...variant].filter(Boolean).join(', ') || null;
}

export function gatherRepeats(rows: readonly Row[]): Repeats[] {
  const gathered = groupedBy(rows, (row) => {
    const { name, bytes, ranks, isOfAllBlocks, place } = row;
    return JSON.stringify([name, bytes, ranks, isOfAllBlocks, variantOf(row), place]);
  });
  return [...gathered.values()];
}

function medianIfAny(values: readonly (number | undefined)[]): number | undefined {
  const given = values.filter((value) => value !== undefined);
  return given.length > 0 ? median(given) : undefined;
}

function blockOf({ bytes, isOfAllBlocks, ranks }: Row): number | null {
  if (!isOfAllBlocks) return bytes;
  return ranks === null ? null : bytes / ranks;
}

export function resultOf(repeats: Repeats): ImportedResult {
  const [row] = repeats;
  const samples = repeats.map(({ timeUs }) => timeUs);
  const time = median(samples);
  return {
    name: row.name,
    bytes: row.bytes,
    block_bytes: blockOf(row),
    time_us: time,
    ranks: row.ranks,
    groups: row.groups,
    variant: variantOf(row),
    ...bandwidthsOf(row, time),
    in_place_us: medianIfAny(repeats.map(({ inPlaceUs }) => inPlaceUs)),
    overall_us: medianIfAny(repeats.map(({ overallUs }) => overallUs)),
    samples_us: samples,
  };
}
