import { hostname } from 'node:os';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePluginList } from '../../src/launch/launcher-choice.ts';
import { planLayout } from '../../src/launch/layout.ts';
import { assignRanks, countRanks } from '../../src/launch/placement.ts';
import { readAllocation } from '../../src/launch/slurm-allocation.ts';
import { parseHostfile } from '../../src/settings/hostfile.ts';

function layout(hosts: string, options = {}) {
  const planned = planLayout({
    hosts: parseHostfile(hosts.replaceAll(',', '\n')).hosts,
    ...options,
  } as never);
  return planned.hosts.map(({ name, ranks }) => `${name}:${ranks}`).join();
}

test.each([
  ['a:2,b:3', {}, 'a:2,b:3'],
  ['a:2,b:3', { ranks: 2 }, 'a:2'],
  ['a:2,b:3', { ranks: 3, placement: 'cyclic' }, 'a:2,b:1'],
  ['a:4,b:4', { ranksPerHost: 1 }, 'a:1,b:1'],
  ['a,b', { ranks: 5 }, 'a:3,b:2'],
  ['a,b', { ranksPerHost: 3 }, 'a:3,b:3'],
  ['a:1 max_slots=1,b:1', { ranks: 4, oversubscribe: true }, 'a:1,b:3'],
  [`localhost:1,a:1,127.0.0.1:1`, {}, `${hostname()}:2,a:1`],
])('%s with %j is %s', (hosts, options, expected) => {
  expect(layout(hosts, options)).toBe(expected);
});

test.each([
  ['a:1,b:1', { ranks: 3 }, /3 ranks do not fit the hosts' 2 slots.*--oversubscribe/],
  ['a max_slots=1', { ranks: 2, oversubscribe: true }, /max_slots allows/],
  ['a,b', { ranks: 5, ranksPerHost: 2 }, /more than 2 hosts hold/],
  ['a:1000000,b:1000000', {}, /at most 1048576 ranks/],
])('%s with %j is refused', (hosts, options, message) => {
  expect(() => layout(hosts, options)).toThrow(message);
});

test('every rank is placed once, and no slot is passed over', () => {
  const slotLists = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 6 });
  const placements = fc.constantFrom('block' as const, 'cyclic' as const);
  const property = fc.property(
    slotLists,
    fc.integer({ min: 1, max: 40 }),
    placements,
    (slots, ranks, placement) => {
      const counts = countRanks(
        ranks,
        slots.map((own) => ({ slots: own, limit: Infinity })),
        placement,
      );
      const order = assignRanks(ranks, counts, placement);
      expect(order).toHaveLength(ranks);
      expect(counts).toEqual(
        slots.map((_, host) => order.filter((index) => index === host).length),
      );
      const signs = new Set(counts.map((count, host) => Math.sign(count - slots[host])));
      expect(signs.has(1) && signs.has(-1)).toBe(false);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("Slurm's compressed lists give each node its tasks and CPUs", () => {
  const env = {
    SLURM_JOB_ID: '7',
    SLURM_JOB_NODELIST: 'n[09-10],big',
    SLURM_TASKS_PER_NODE: '2(x2),1',
    SLURM_JOB_CPUS_PER_NODE: '8,4(x2)',
    SLURM_STEP_ID: '4294967290',
  };
  expect(readAllocation(env)).toMatchObject({
    tasks: 5,
    isInsideStep: false,
    nodes: [
      { name: 'n09', tasks: 2, cpus: 8 },
      { name: 'n10', tasks: 2, cpus: 4 },
      { name: 'big', tasks: 1, cpus: 4 },
    ],
  });
  expect(readAllocation({ ...env, SLURM_NTASKS: '3', SLURM_STEP_ID: '0' })).toMatchObject({
    tasks: 3,
    isInsideStep: true,
  });
  expect(readAllocation({ SLURM_JOB_ID: '7' })).toBeUndefined();
});

test.each([
  'MPI plugin types are...\n\tpmi2\n\tpmix\nspecific pmix plugin versions available: pmix_v3,pmix_v4',
  'srun: MPI types are...\nsrun: pmi2\nsrun: pmix\nsrun: pmix_v3\nsrun: pmix_v4\n',
])('the plugins are read from %j', (output) => {
  expect(parsePluginList(output)).toEqual(['pmi2', 'pmix', 'pmix_v3', 'pmix_v4']);
});
