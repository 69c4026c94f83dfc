import { expect, test } from 'vitest';
import { usableCpu } from '../../src/base/cpu.ts';

/** Four cores of two threads each. */
function cpuWith(files: Record<string, string>) {
  const machine = {
    '/sys/devices/system/cpu/online': '0-7\n',
    '/proc/self/status': 'Cpus_allowed_list:\t0-63\n',
    ...files,
  };
  return usableCpu((path) => {
    const cpu = /cpu(\d+)\/topology/.exec(path)?.[1];
    return cpu ? `${Number(cpu) % 4},${(Number(cpu) % 4) + 4}\n` : (machine[path] ?? '');
  });
}

test('counts physical cores', () => {
  expect(cpuWith({})).toEqual({ cores: 4, threads: 8, isRestricted: false });
});

test('keeps to the affinity mask', () => {
  expect(cpuWith({ '/proc/self/status': 'Cpus_allowed_list:\t0-1,4\n' })).toEqual({
    cores: 2,
    threads: 3,
    isRestricted: true,
  });
});

test("keeps to an ancestor's quota in cgroup v2", () => {
  const files = {
    '/proc/self/cgroup': '0::/a/b\n',
    '/sys/fs/cgroup/a/b/cpu.max': 'max 100000\n',
    '/sys/fs/cgroup/a/cpu.max': '250000 100000\n',
  };
  expect(cpuWith(files)).toEqual({ cores: 2, threads: 2, isRestricted: true });
});

test('keeps to the quota in cgroup v1', () => {
  const files = {
    '/proc/self/cgroup': '3:cpuset:/x\n2:cpu,cpuacct:/docker/1\n',
    '/sys/fs/cgroup/cpu/cpu.cfs_quota_us': '50000\n',
    '/sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
  };
  expect(cpuWith(files).cores).toBe(1);
});
