import { expect, test } from 'vitest';
import { independentRatio } from '../../src/analysis/independent.ts';
import { judgeRatio, parseThreshold, verdictOf } from '../../src/analysis/verdict.ts';

/** Sets whose n * m ratios are 2 to the powers 0, 1, 2 and so on, over 100. */
function ladder(n: number, m: number) {
  const above = Array.from({ length: n }, (_, at) => 2 ** ((at * m) / 100));
  const below = Array.from({ length: m }, (_, at) => 2 ** (-at / 100));
  const { value, low, high, isInterval } = independentRatio(above, below);
  return {
    steps: [value, low, high].map((ratio) => Math.round(200 * Math.log2(ratio)) / 2),
    isInterval,
  };
}

// The Mann-Whitney test's two-sided critical values at 5%.
test.each([
  [4, 4, 0],
  [2, 8, 0],
  [5, 5, 2],
  [7, 12, 18],
  [10, 10, 23],
  [15, 15, 64],
  [20, 20, 127],
])('%d against %d samples drop %d ratios from each end', (n, m, dropped) => {
  const last = n * m - 1;
  expect(ladder(n, m)).toEqual({ steps: [last / 2, dropped, last - dropped], isInterval: true });
});

test.each([
  [1, 1],
  [3, 4],
  [2, 7],
  [1, 60],
])('%d against %d samples give only the extremes', (n, m) => {
  const last = n * m - 1;
  expect(ladder(n, m)).toEqual({ steps: [last / 2, 0, last], isInterval: false });
});

test('very many samples keep their ratio', () => {
  const times = Array.from({ length: 50_000 }, (_, at) => 1 + (at % 997) / 997);
  const { value, low, high } = independentRatio(
    times.map((time) => 3 * time),
    times,
  );
  expect(value).toBeCloseTo(3, 6);
  expect([low > 2.7, low < 3, high > 3, high < 3.3]).toEqual([true, true, true, true]);
});

test.each([
  [1.3, 1.11, 1.5, 'slower'],
  [1.3, 1.09, 1.5, 'unsure'],
  [110 / 100, 110 / 100, 110 / 100, 'same'],
  [1, 0.5, 2, 'same'],
  [0.8, 0.7, 0.9, 'faster'],
])('%d (%d to %d) is %s', (value, low, high, finding) => {
  expect(judgeRatio({ value, low, high }, 0.1)).toBe(finding);
});

test('the worst finding decides, and none is no pass', () => {
  expect(verdictOf(['faster', 'unsure', 'slower'])).toBe('regression');
  expect(verdictOf(['same', 'unsure'])).toBe('inconclusive');
  expect(verdictOf(['same', 'faster'])).toBe('pass');
  expect(verdictOf([])).toBe('inconclusive');
});

test('a threshold is a percentage', () => {
  expect(['10%', '10', '0.5%', '0', '150 %'].map(parseThreshold)).toEqual([
    0.1, 0.1, 0.005, 0, 1.5,
  ]);
  for (const text of ['0.1', '-5%', 'ten', '', '1e3%'])
    expect(() => parseThreshold(text)).toThrow('percentage');
});
