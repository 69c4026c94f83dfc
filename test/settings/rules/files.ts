import { expect } from 'vitest';
import { checkRules, type RulesKind } from '../../../src/settings/rules/check.ts';

export const V4 = '4.1.4';
export const V5 = '5.0.11';

export const HAN = `2 # collectives
allreduce
1 # levels
2 # global
2 # communicator sizes
1
2 # rules
0 han
65536 han
16
1
0 han
7 # bcast
1
2
1
1
2
0 han
4096 tuned
`;

export const TUNED = `2 # collectives
2 # allreduce
2 # communicator sizes
1
2 # rules
0 3 0 0
65536 4 0 0
16
1
0 6 0 0
7 # bcast
1
2
2
0 6 0 0
4096 3 0 8192
`;

/** Replaces whole lines, counted from 1. */
export function edit(text: string, changes: Record<number, string>) {
  return text
    .split('\n')
    .map((line, index) => changes[index + 1] ?? line)
    .join('\n');
}

export function check(kind: RulesKind, file: string | Buffer, version = V4) {
  return checkRules(kind, Buffer.from(file), version).map(
    ({ line, severity, message }) => `${line} ${severity}: ${message}`,
  );
}

/** Exactly these findings, in this order. */
export function expectFindings(found: string[], ...patterns: RegExp[]) {
  expect(found).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
}
