import { expect, test } from 'vitest';
import { cpuInfoField } from '../../src/base/cpu.ts';
import { resolveSettings } from '../../src/settings/resolve.ts';

test('flags beat the environment, which beats the default', () => {
  const env = { HPCR_COLL_PRIORITY: '10', HPCR_SIMD: 'Portable' };
  expect(resolveSettings(['coll.priority=1', 'coll.priority=-5'], env)).toMatchObject({
    'coll.priority': -5,
    'coll.allreduce.algorithm': 'auto',
    simd: 'portable',
  });
});

test('a bad value is refused with its source', () => {
  expect(() => resolveSettings([], { HPCR_COLL_PRIORITY: 'high' })).toThrow(
    /^HPCR_COLL_PRIORITY: 'high'/,
  );
  expect(() => resolveSettings(['simd=avx'], {})).toThrow(/^--set simd: .*Did you mean 'avx2'/);
  expect(() => resolveSettings(['simd'], {})).toThrow(/KEY=VALUE/);
});

test.skipIf(cpuInfoField('flags')?.includes('avx512bw'))(
  'kernels that the processor lacks are refused',
  () => {
    expect(() => resolveSettings(['simd=avx512'], {})).toThrow(/processor lacks/);
  },
);
