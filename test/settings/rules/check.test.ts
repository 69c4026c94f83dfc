import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkRules, guessRulesKind } from '../../../src/settings/rules/check.ts';
import { ROOT } from '../../e2e/workspace.ts';
import { check, edit, expectFindings, HAN, TUNED, V4, V5 } from './files.ts';

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const bare = (text: string) => text.replace(/ #.*/g, '');

describe.each([
  ['han', HAN, 9],
  ['tuned', TUNED, 7],
] as const)('%s', (kind, text, largeRule) => {
  test.each<[string, (file: string) => string]>([
    ['CRLF', (file) => file.replaceAll('\n', '\r\n')],
    ['a byte-order mark', (file) => `\ufeff${file}`],
    ['tabs', (file) => file.replaceAll(' ', '\t')],
    ['no final newline', (file) => file.trimEnd()],
    ['CR and no comments', (file) => bare(file).replaceAll('\n', '\r')],
  ])('with %s it reads as without', (_, save) => {
    expect(guessRulesKind(save(text))).toBe(kind);
    expect(check(kind, save(text))).toEqual([]);
    expectFindings(
      check(kind, save(text.replace('65536', '64K'))),
      new RegExp(`^${largeRule} error`),
    );
  });

  test('lines do not matter', () => {
    for (const space of [' ', '\n']) {
      const file = bare(text).replace(/\s+/g, space);
      expect(check(kind, file)).toEqual([]);
      expect(guessRulesKind(file)).toBe(kind);
    }
    expectFindings(
      check(kind, `3${bare(text).slice(1).replaceAll('\n', ' ')}`),
      /says 3 collectives/,
    );
  });

  test('what Open MPI cannot read is one error', () => {
    expectFindings(check(kind, utf16(text)), /^1 error: the file is UTF-16/);
    expectFindings(check(kind, text.replaceAll('\n', '\r')), /^1 error: .*bare carriage return/);
    expectFindings(check(kind, Buffer.alloc(64)), /^1 error: .*NUL bytes/);
    expectFindings(check(kind, '# nothing\n'), /^1 error: the file ends too early/);
  });

  test('a file cut short after any line is an error', () => {
    const lines = text.trimEnd().split('\n');
    for (let kept = 1; kept < lines.length; kept++) {
      expect(check(kind, lines.slice(0, kept).join('\n')).join()).toMatch(/error/);
    }
  });

  test('any damage gives short findings on lines that exist', () => {
    const piece = fc.constantFrom(
      ...'0|1|9|K|-|@|[|]|#|//|,| |\n|\r|han|bcast|\u001b|__proto__'.split('|'),
    );
    const splice = fc.tuple(fc.nat(text.length), fc.nat(6), piece);
    const property = fc.property(
      fc.array(splice, { maxLength: 6 }),
      fc.constantFrom(V4, V5),
      (splices, version) => {
        const file = splices.reduce(
          (sofar, [at, cut, added]) => sofar.slice(0, at) + added + sofar.slice(at + cut),
          text,
        );
        for (const { line, message } of checkRules(kind, Buffer.from(file), version)) {
          expect(line).toBeGreaterThan(0);
          expect(line).toBeLessThanOrEqual(file.split(/\r\n?|\n/).length);
          expect(message).toMatch(/^[ -~]{20,600}$/);
          expect(message).not.toMatch(/undefined|NaN/);
        }
      },
    );
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});

test("the other component's file is one error", () => {
  expectFindings(check('han', TUNED), /^1 error: these are rules for tuned.*coll_tuned_dynamic/);
  expectFindings(check('tuned', HAN), /^1 error: these are rules for han/);
});

test("the manual's examples are clean", () => {
  const manual = readFileSync(join(ROOT, 'docs/rules-files.md'), 'utf8');
  const [han, tuned] = [...manual.matchAll(/```text\n(\d[^`]*)```/g)].map(([, text]) => text);
  expect([...check('han', han), ...check('tuned', tuned)]).toEqual([]);
});

test('UTF-16 is clean where every number has one digit', () => {
  expect(check('tuned', utf16('1\n2\n1\n1\n1\n0 4 0 0\n'))).toEqual([]);
});

test.each([
  ['han', '1\n2\n1\n2\n1\n1\n2\n0 6\n1024 3\n'],
  ['han', '1\nallreduce\n1\n2\n1\n1\n1\n0 tunde\n'],
  ['han', edit(HAN, { 1: '', 9: '64K HAN @simple [1 2 3]' })],
  ['tuned', edit(TUNED, { 2: 'allreduce', 7: '64K ring 0 0' })],
  ['tuned', '1\n2 1\n1 1\n0 4 0 0\n'],
  ['tuned', '# mine\nrule-file-version-2\n'],
  ['tuned', '{ "collectives": { "allreduce": [ '],
  [undefined, '{ "format": 1 }'],
  [undefined, ''],
  [undefined, 'node1 slots=2\nnode2 slots=2\n'],
  [undefined, '10.0.0.1\n10.0.0.2:4\n'],
  [undefined, 'han:2\ntuned:2\n'],
  [undefined, '101:2\n102:2\n'],
  [undefined, '101 slots=2\n102 slots=2\n'],
  [undefined, 'coll_han_priority = 100\ncoll = han,tuned\n'],
  [undefined, '[han]\npriority = 100\n'],
  [undefined, 'sizes = [\n8,\n64,\n512,\n]\n'],
])('guesses %s for %j', (kind, text) => {
  expect(guessRulesKind(text)).toBe(kind);
});
