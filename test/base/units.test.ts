import { expect, test } from 'vitest';
import { formatBytes, formatNumber, parseSeconds, parseSize } from '../../src/base/units.ts';

test.each(['4K', '4k', '4KiB', '4KB', '4096', '4096B', ' 4 kib '])('%j is 4096 bytes', (text) => {
  expect(parseSize(text)).toBe(4096);
});

test('sizes past 32 bits and fractions that come out whole', () => {
  expect(parseSize('8G')).toBe(2 ** 33);
  expect(parseSize('1.5K')).toBe(1536);
});

test.each(['', 'K', '-4', '1.5', '4X', '0x10', '1e3', '99999999T'])('%j is no size', (text) => {
  expect(() => parseSize(text)).toThrow(/not a whole number of bytes/);
});

test('times', () => {
  expect(['30', '30s', '500ms', '1.5m', '2H'].map(parseSeconds)).toEqual([30, 30, 0.5, 90, 7200]);
  for (const text of ['0', '-1s', '25d', '1:30'])
    expect(() => parseSeconds(text)).toThrow(/not a time/);
});

test('formatting', () => {
  expect([0, 0.08372, 9.996, 17.84, 6380.4].map(formatNumber)).toEqual([
    '0',
    '0.0837',
    '10.0',
    '17.8',
    '6380',
  ]);
  expect([0, 1023, 1536, 2 ** 33].map(formatBytes)).toEqual(['0 B', '1023 B', '1.50 KiB', '8 GiB']);
});
