import { expect, test } from 'vitest';
import { MetricSearch, metricValue } from '../../../src/measure/check/metric-search.ts';

function valueIn(lines: string[], pattern = /time: ([0-9.]+)/m) {
  const search = new MetricSearch(pattern);
  for (const line of lines) search.add(line);
  const found = search.finish();
  return found === undefined ? found : metricValue(found, '');
}

test.each([
  [['time: 1', 'time: 2.5'], 2.5],
  [['time: 1.5e-3 s'], 0.0015],
  [['time: 1.5D+02'], 150],
  [['It took time: 1.25.'], 1.25],
  [['nothing'], undefined],
])('%j gives %s', (lines, value) => {
  expect(valueIn(lines)).toBe(value);
});

test('a match is found before, and across, the pieces of a long output', () => {
  const filler = Array(4 * 1024 - 1).fill('x'.repeat(1023));
  expect(valueIn(['time: 3', ...filler, ...filler])).toBe(3);
  expect(valueIn([...filler, `${'x'.repeat(1023)}total`, '42'], /total\n(\d+)/)).toBe(42);
});

test('commas stand only between thousands', () => {
  expect(metricValue('1,234,567.5', '')).toBe(1_234_567.5);
  expect(() => metricValue('1,5', '')).toThrow('is no number');
});

test.each(['0', '-1', 'nan', 'inf', '1.2.3', ''])("'%s' is no metric", (text) => {
  expect(() => metricValue(text, '')).toThrow('the metric is');
});
