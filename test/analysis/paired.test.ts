import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { geometricMean, median, medianRatio } from '../../src/analysis/paired.ts';

test('medians and means', () => {
  expect(median([10, 2, 9])).toBe(9);
  expect(median([4, 1, 10, 2])).toBe(3);
  expect(geometricMean([1, 4, 16])).toBeCloseTo(4);
});

// The ranks of the sign test's 95% interval follow from the binomial distribution.
test.each([
  [3, 1, 3],
  [8, 1, 8],
  [9, 2, 8],
  [15, 4, 12],
  [20, 6, 15],
  [100, 40, 61],
])('of %i ratios the interval runs from number %i to number %i', (count, low, high) => {
  const values = Array.from({ length: count }, (_, index) => count - index);
  expect(medianRatio(values, Array(count).fill(1))).toMatchObject({ low, high });
});

test('drift that hits both sides of a pair leaves the ratio alone', () => {
  const drifts = fc.array(fc.double({ min: 0.1, max: 100, noNaN: true }), { minLength: 1 });
  const property = fc.property(drifts, (drift) => {
    const { low, high } = medianRatio(
      drift.map((factor) => 3 * factor),
      drift,
    );
    expect(low).toBeCloseTo(3);
    expect(high).toBeCloseTo(3);
  });
  fc.assert(property, { seed: 1 });
});

test('thousands of pairs still narrow the interval', () => {
  const ratios = Array.from({ length: 2000 }, (_, at) => at + 1);
  expect(medianRatio(ratios, Array(2000).fill(1))).toMatchObject({ low: 956, high: 1045 });
});
