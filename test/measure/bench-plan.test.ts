import { expect, test } from 'vitest';
import { planBench } from '../../src/measure/bench-plan.ts';

const plan = (flags) => planBench(['allreduce'], flags);

test('the default is a float sum from 8 bytes to 16 MiB', () => {
  expect(plan({})).toEqual({
    type: 'float',
    op: 'sum',
    sizes: Array.from({ length: 22 }, (_, step) => 8 << step),
  });
});

test('defaults follow the type', () => {
  expect(plan({ type: 'complex_double' }).sizes[0]).toBe(16);
  expect(plan({ type: 'bool' }).op).toBe('land');
});

test("MPI's own names are understood", () => {
  expect(plan({ type: 'MPI_INT', op: 'MPI_MAX' })).toMatchObject({ type: 'int32', op: 'max' });
  expect(plan({ type: 'MPI_C_BOOL' }).type).toBe('bool');
  expect(plan({ type: 'MPI_UINT64_T' }).type).toBe('uint64');
});

test('lists and ranges mix', () => {
  expect(plan({ sizes: '1K, 12:100,24' }).sizes).toEqual([12, 24, 48, 96, 1024]);
});

test.each([
  ['0:8', /at least 1 byte/],
  ['8:16:2', /FROM:TO/],
  ['8,', /not a whole number/],
  ['6', /not a multiple of 4/],
  ['8G', /more elements than/],
  [Array.from({ length: 257 }, (_, step) => 4 + 4 * step).join(), /limit is 256/],
])('bad sizes, case %#', (sizes, message) => {
  expect(() => plan({ sizes })).toThrow(message);
});
