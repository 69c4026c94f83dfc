// Finds the rules that no call can reach.
import { listed } from '../../base/units.ts';
import type { Finding } from '../findings.ts';
import type { Rule } from './rule.ts';

export const TINY_BYTES = 56;
/** One rank has nobody to talk to, so no rule is looked up. */
const FEWEST_RANKS = 2;

/** Some of the calls that a rule matches. */
type Box = Pick<Rule, 'ranks' | 'bytes' | 'line'>;

function isEmpty({ ranks, bytes }: Box): boolean {
  return ranks.least > ranks.most || bytes.least > bytes.most;
}

function within({ ranks, bytes, line }: Box, least: number, most: number, mostBytes: number): Box {
  return {
    ranks: { least: Math.max(ranks.least, least), most: Math.min(ranks.most, most) },
    bytes: { least: bytes.least, most: Math.min(bytes.most, mostBytes) },
    line,
  };
}

/** Whether `tiny` must hold one block for each rank. */
function sharesTiny({ collective }: Pick<Rule, 'collective'>): boolean {
  return collective === 'alltoall' || collective === 'reduce_scatter_block';
}

export function tinyCapacity(collective: Rule['collective'], ranks: number): number {
  return Math.floor(TINY_BYTES / (sharesTiny({ collective }) ? ranks : 1));
}

function boxesOf(rule: Rule): Box[] {
  const upTo = (bytes: number): Box[] => [within(rule, FEWEST_RANKS, Infinity, bytes)];
  if (rule.collective === 'barrier') return upTo(0);
  if (rule.algorithm !== 'tiny') return upTo(Infinity);
  if (!sharesTiny(rule)) return upTo(TINY_BYTES);
  return Array.from({ length: TINY_BYTES - 1 }, (_, step) => FEWEST_RANKS + step).map((ranks) =>
    within(rule, ranks, ranks, tinyCapacity(rule.collective, ranks)),
  );
}

function whyEmpty(rule: Rule): string {
  if (rule.ranks.most < FEWEST_RANKS)
    return `rules are for ${FEWEST_RANKS} or more ranks (or nodes, at the level leaders)`;
  if (rule.collective === 'barrier') return 'a barrier has 0 bytes; write * for BYTES';
  const whole = sharesTiny(rule) ? ', for the blocks of all ranks together' : '';
  return `tiny carries at most ${TINY_BYTES} bytes${whole}`;
}

/** The lines that between them match all of `box`, if any do. `earlier` is sorted by least bytes. */
function linesCovering(box: Box, earlier: readonly Box[]): number[] | undefined {
  const lines = new Set<number>();
  for (let ranks = box.ranks.least; ranks <= box.ranks.most && ranks < Infinity; ) {
    let [bytes, holdsUpTo] = [box.bytes.least, Infinity];
    const isDone = (): boolean => bytes > box.bytes.most || bytes === Infinity;
    for (const other of earlier) {
      if (isDone() || other.bytes.least > bytes) break;
      if (other.ranks.least > ranks || other.ranks.most < ranks || other.bytes.most < bytes)
        continue;
      [bytes, holdsUpTo] = [other.bytes.most + 1, Math.min(holdsUpTo, other.ranks.most)];
      lines.add(other.line);
    }
    if (!isDone()) return undefined;
    ranks = holdsUpTo + 1;
  }
  return [...lines];
}

function whyShadowed(boxes: readonly Box[], earlier: readonly Box[]): string | undefined {
  const covers = boxes.map((box) => linesCovering(box, earlier));
  if (!covers.every((lines) => lines !== undefined)) return undefined;
  const lines = [...new Set(covers.flat())].toSorted((a, b) => a - b).map(String);
  const subject = lines.length > 1 ? `lines ${listed(lines)} take` : `line ${lines[0]} takes`;
  return `${subject} all its calls first; move it up or remove it`;
}

export function unreachableRules(rules: readonly Rule[]): Finding[] {
  const taken = new Map<string, Box[]>();
  return rules.flatMap((rule): Finding[] => {
    const table = `${rule.collective} ${rule.level}`;
    const earlier = taken.get(table) ?? [];
    const boxes = boxesOf(rule).filter((box) => !isEmpty(box));
    const why = boxes.length === 0 ? whyEmpty(rule) : whyShadowed(boxes, earlier);
    if (why)
      return [{ severity: 'warning', line: rule.line, message: `this rule never matches: ${why}` }];
    taken.set(
      table,
      [...earlier, ...boxes].toSorted((a, b) => a.bytes.least - b.bytes.least),
    );
    return [];
  });
}
