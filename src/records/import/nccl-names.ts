// Which collective a table of nccl-tests is of. Only logs from 2025 on say so.
import { basename } from 'node:path';
import { notice } from '../../base/terminal.ts';
import { type Cells, numberIn } from './cells.ts';
import { lastMatch } from './lines.ts';
import type { Section } from './tool.ts';

/** NCCL's reduce_scatter gives every rank the same count. */
const NAMES = new Map([
  ['all_reduce', 'allreduce'],
  ['all_gather', 'allgather'],
  ['broadcast', 'bcast'],
  ['reduce_scatter', 'reduce_scatter_block'],
]);

export function isOfAllBlocks(name: string): boolean {
  return /gather|scatter|alltoall|hypercube/.test(name);
}

function elementBytes(type: string): number {
  if (type === 'double' || type.endsWith('64')) return 8;
  if (type === 'half' || type.endsWith('16')) return 2;
  return type === 'float' || /int(?:32)?$/.test(type) ? 4 : 1;
}

/** The tests that print such a row. */
function candidates(row: Cells, ranks: number | null): string[] {
  const { values } = row;
  const value = (title: string): number => numberIn(row, title) ?? -1;
  const op = values.get('redop');
  const isReduction = Boolean(op) && op !== 'none';
  const hasBlocks = value('size') > value('count') * elementBytes(values.get('type') ?? '');
  // Tests that cannot run in place do not check that half.
  const isChecked = values.get('errors') !== 'N/A';
  const skipsInPlace = isChecked && values.get('in-place errors') === 'N/A';
  const isBusPlain = value('algbw') >= 1 && value('busbw') === value('algbw');
  if (value('root') >= 0) {
    if (isReduction) return ['reduce'];
    return hasBlocks ? ['gather', 'scatter'] : ['bcast'];
  }
  if (isReduction && hasBlocks) return ['reduce_scatter_block'];
  if (isReduction)
    return skipsInPlace || (isBusPlain && (ranks ?? 2) > 2)
      ? ['sendrecv']
      : ['allreduce', 'sendrecv'];
  if (!hasBlocks && ranks !== 1) return ['sendrecv'];
  if (isBusPlain || (op === '' && values.has('root'))) return ['hypercube'];
  if (op !== 'none') return op === undefined ? ['allgather'] : ['alltoall'];
  if (isChecked) return skipsInPlace ? ['alltoall'] : ['allgather'];
  return ['allgather', 'alltoall'];
}

function sizeOf(row: Cells): number {
  return numberIn(row, 'size') ?? 0;
}

export function ncclName(
  { above, header }: Section,
  rows: readonly Cells[],
  ranks: number | null,
  path: string,
): string {
  const [program] = lastMatch(above, /# Collective test starting: (?:\S*\/)?(\w+)/);
  const stated = program?.toLowerCase().replace(/_perf.*/, '');
  if (stated) return NAMES.get(stated) ?? stated;
  // The largest size has the most digits of bandwidth.
  const [row] = rows.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  if (!row) return 'the test';
  const possible = candidates(row, ranks);
  const [echoed] = lastMatch(above, /^(?!\s*# Collective).*\b(\w+)_perf/);
  const hint = (echoed ?? basename(path)).toLowerCase().replace(/[-_]/g, '');
  const [hinted, rival] = possible.filter((name) => hint.includes(name));
  if (hinted && !rival) return hinted;
  // A sendrecv of two ranks is too rare to rename every allreduce for.
  if (possible.length === 1 || possible[0] === 'allreduce') return possible[0] ?? '';
  notice(
    `${path}, line ${header.number}: this table may be of ${possible.join(' or ')}; put the right one in the file's name`,
  );
  return possible.join('_or_');
}
