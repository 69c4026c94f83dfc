import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../src/base/errors.ts';
import { compileMetric } from '../../../src/settings/jobs/metric.ts';

test.each([
  ['time: ([0-9.]+)', 'time: 1.5 s', '1.5'],
  ['^t (\\S+)$', 'at 1\nt 2\nend', '2'],
  ['time=(?P<seconds>\\d+)', 'time=12', '12'],
  ['(?P<n>\\d)=(?P=n)', '1=2 3=3', '3'],
  ['time:[[:space:]]+([[:digit:].]+)', 'time:\t 1.25]', '1.25'],
  ['[^[:alpha:][:punct:] ]=(\\d)', 'a=1 [=2 7=3', '3'],
  ['(?i)TIME (\\d+)', 'Time 4', '4'],
  ['(?sm)begin.*end (\\d)', 'begin\nend 5', '5'],
  ['\\[[^]]*\\] (\\d)', '[rank 0] 6', '6'],
  ['[]:] (\\d)', '] 7', '7'],
  ['a[^]*?(\\d)', 'a\n8', '8'],
  ['t {,2}(\\d)', 't 9', '9'],
  ['\\(?P<(\\d)', 'P<1', '1'],
  ['\\\\A\\x20(\\d)', '\\A 2', '2'],
  ['(\\d+) µs', '3 µs', '3'],
])('%s finds its value', (pattern, output, value) => {
  expect(compileMetric(pattern).exec(output)?.[1]).toBe(value);
});

test.each([
  ['time: [0-9.]+', /no group; put parentheses around the number, as in/],
  ['time: (?:[0-9.]+)', /no group/],
  ['time: \\([0-9.]*\\)', /no group.*without backslashes/],
  ['time: ([0-9.]+', /not a regular expression: unterminated group/],
  ['*** (\\d+)', /nothing to repeat; put a \\ before/],
  ['([:digit:]+)', /write \[\[:digit:\]\]/],
  ['([[:number:]]+)', /unknown class \[:number:\]/],
  ['\\Atime (\\d+)', /has \\A.*write \^/],
  ['time \\K\\d+', /has \\K.*parentheses/],
  ['[\\h](\\p{N})', /has \\h/],
  ['\btime (\\d+)', /single quotes/],
  [`(${'a'.repeat(1000)})`, /limit of 1000/],
])('bad pattern %# is explained', (pattern, message) => {
  expect(() => compileMetric(pattern)).toThrow(message);
});

test("a pattern in JavaScript's own dialect is left as it is", () => {
  const atom = fc.constantFrom(...'a \\d \\[ \\\\ [a-c] [^\\]x] [[] (?:b|c) . \\. : P<'.split(' '));
  const piece = fc.tuple(atom, fc.constantFrom('', '+', '*?', '{1,2}'));
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const pattern = `(${pieces.flat().join('')})`;
      expect(compileMetric(pattern).source).toBe(pattern);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('a set that is never closed is refused, however many classes it has', () => {
  expect(() => compileMetric(`([${'[:digit:]'.repeat(100)}`)).toThrow(Refusal);
});
