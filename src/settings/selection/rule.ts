// One of hpcrun's selection rules, and its two spellings: a file's and the library's.
import type { Collective, Level } from '../collectives.ts';

/** Both ends count; `most` may be Infinity. */
export interface Range {
  least: number;
  most: number;
}

export interface Rule {
  collective: Collective;
  level: Level;
  ranks: Range;
  bytes: Range;
  algorithm: string;
  line: number;
}

export interface RulesFile {
  /** Absolute. */
  path: string;
  rules: Rule[];
}

function formatRange({ least, most }: Range): string {
  if (least === most) return String(least);
  if (least === 0 && most === Infinity) return '*';
  return `${least || ''}:${most === Infinity ? '' : most}`;
}

/** As a line of a rules file. */
export function formatRule({ collective, level, ranks, bytes, algorithm }: Rule): string {
  return [collective, level, formatRange(ranks), formatRange(bytes), algorithm].join(' ');
}

function endsOf({ least, most }: Range): (number | string)[] {
  return [least, most === Infinity ? '' : most];
}

/** As native/coll reads them from HPCR_RULES. No character means anything to a shell. */
export function encodeRules(rules: readonly Rule[]): string {
  return rules
    .map(({ collective, level, ranks, bytes, algorithm }) =>
      [collective, level, ...endsOf(ranks), ...endsOf(bytes), algorithm].join(','),
    )
    .join('/');
}
