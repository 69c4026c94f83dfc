// What tuned does with the rules that it has read.
import type { Cursor, Value } from './cursor.ts';
import { checkOrder } from './order.ts';
import { numbered } from './wording.ts';

export interface TunedRule {
  size: Value;
  algorithm: Value;
}

export interface TunedBlock {
  size: Value;
  rules: TunedRule[];
}

interface TunedCollective {
  /** Empty if unknown. */
  name: string;
  line: number;
  algorithms: readonly string[];
  blocks: TunedBlock[];
}

/** tuned does not run on a communicator of one rank. */
const FEWEST_RANKS = 2;
const LOOKED_UP_AT_SIZE_ZERO = ['barrier', 'alltoallv'];

function stopsAtFirstLarger({ value, line }: Value): string {
  return `applies it only from ${value} up, and never uses the one on line ${line}`;
}

function checkAlgorithms(cursor: Cursor, { name, algorithms, blocks }: TunedCollective): void {
  const { release } = cursor.source;
  for (const [index, { rules }] of blocks.entries()) {
    const isOnlyForTwo = (blocks[index + 1]?.size.value ?? Infinity) <= FEWEST_RANKS + 1;
    for (const { size, algorithm } of rules) {
      if (algorithm.value > algorithms.length) {
        const message = `${release.name} has no ${name} algorithm ${algorithm.value}, so each call that this rule matches fails with MPI_ERR_ARG`;
        const choices = numbered(["(tuned's own choice)", ...algorithms], 0);
        cursor.report('error', algorithm.line, `${message}; write one of ${choices}`);
      } else if (size.value > 0 && LOOKED_UP_AT_SIZE_ZERO.includes(name)) {
        const message = `${release.name} looks ${name} up with message size 0, and never uses this rule`;
        cursor.report('warning', size.line, `${message}; keep only the rule for size 0`);
      } else if (algorithms[algorithm.value - 1] === 'two_proc' && !isOnlyForTwo) {
        const message = `${name} algorithm ${algorithm.value} (two_proc) fails with MPI_ERR_UNSUPPORTED_OPERATION on more than 2 ranks, where ${release.name} applies this rule too`;
        const remedy = 'keep it in a block for size 2, followed by one for size 3';
        cursor.report('warning', algorithm.line, `${message}; ${remedy}`);
      }
    }
  }
}

function checkFirstBlock(cursor: Cursor, { size, rules }: TunedBlock): void {
  if (size.value > FEWEST_RANKS && rules.some(({ algorithm }) => algorithm.value > 0)) {
    const message = `${cursor.source.release.name} also applies this first block to communicators of fewer than ${size.value} ranks`;
    const remedy = "to spare them, put a block for size 1 with the one rule '0 0 0 0' before it";
    cursor.report('warning', size.line, `${message}; ${remedy}`);
  }
}

export function checkTunedUse(cursor: Cursor, collective: TunedCollective): void {
  const { name, line, algorithms, blocks } = collective;
  checkOrder(cursor, blocks, stopsAtFirstLarger);
  if (name === '' || !blocks[0]) return;
  if (algorithms.length === 0) {
    const message = `tuned has no ${name}, so ${cursor.source.release.name} never uses these rules`;
    cursor.report('warning', line, `${message}; remove them and lower the count`);
    return;
  }
  checkFirstBlock(cursor, blocks[0]);
  checkAlgorithms(cursor, collective);
}
