import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanLayout } from '../../src/settings/toml/layout.ts';
import { parseConfig } from '../../src/settings/toml/read.ts';
import { ROOT } from '../e2e/workspace.ts';

test('a file of format 1 still reads', () => {
  const text = readFileSync(join(ROOT, 'test/fixtures/format-1-hpcrun.toml'), 'utf8');
  const { entries, findings } = parseConfig(text, '/project/hpcrun.toml');
  expect(findings).toEqual([]);
  expect(entries.map((entry) => [entry.line, entry.key, entry.text])).toEqual([
    [3, 'simd', 'portable'],
    [4, 'launch.agent', "ssh -o 'ConnectTimeout 5'"],
    [5, 'launch.connect_timeout', '2m'],
    [8, 'coll.priority', '-1'],
    [9, 'coll.allreduce.algorithm', 'slices'],
    [12, 'han.priority', '100'],
    [13, 'han.use_dynamic_file_rules', 'true'],
    [14, 'han.dynamic_rules_filename', '/project/rules/han.rules'],
    [17, 'mca.btl', '^tcp'],
  ]);
});

test.each([
  'han.priority = 7',
  '"han.priority" = "7"',
  "[ HAN ]\n\t'Priority' = 0x7 # seven",
  'Mca . COLL_HAN_PRIORITY = 7',
  'job = [{ name = "a" }]\nhan = { priority = 7 }',
])('%j sets han.priority', (text) => {
  expect(parseConfig(text, '/f')).toMatchObject({
    entries: [{ key: 'han.priority', text: '7' }],
    findings: [],
  });
});

test.each([
  ['\n[coll]\npriorty = 1', 3, /Did you mean 'coll.priority'/],
  ['agent = "rsh"', 1, /Did you mean 'launch.agent'/],
  ['coll_han_priority = 1', 1, /Did you mean 'han.priority'/],
  ['__proto__.simd = 1', 1, /unknown setting '__proto__.simd'/],
  ['mca.btl = """\n\n"""\nsimd = auto', 4, /put text in quotes/],
  ['mca.btl = ["self"]', 1, /one text in quotes/],
  ['simd = {}', 1, /one text in quotes/],
  ['simd = "auto"\nSIMD = "auto"', 2, /also set on line 1/],
  ['[[coll]]\npriority = 1', 1, /written \[coll\]/],
  ['[[job]]\ncoll.priority = 1', 2, /no effect inside a \[\[job\]\]/],
  ['future = 1\nformat = 2', 2, /format 2.*upgrade hpcrun/],
  ['format = "one"', 1, /write format = 1/],
  [Array.from({ length: 2000 }, (_, n) => `mca.p${n} = 1`).join('\n'), 1001, /1000 settings/],
  [`a = ${'['.repeat(100_000)}`, 1, /limit is 16 levels/],
  [`\n${'a.'.repeat(50_000)}a = 1`, 2, /200 characters/],
])('problem %# is found on its line', (text, line, message) => {
  expect(parseConfig(text, '/f').findings).toMatchObject([
    { line, message: expect.stringMatching(message) },
  ]);
});

test('the scanner takes any text, and finds pairs only where an = is', () => {
  const unit = fc.constantFrom(...'a.=[]{},"\'\\#\n\r '.split(''), '"""', "'''");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (text) => {
      for (const { start, valueStart, end } of scanLayout(text).pairs) {
        expect(text.slice(start, valueStart).trimEnd()).toMatch(/=$/);
        expect(end).toBeGreaterThanOrEqual(valueStart);
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});
