import { expect, test } from 'vitest';
import { describeHanUse } from '../../src/measure/han-use.ts';
import { explainHan } from '../../src/report/han.ts';

function use(hosts: string, priority?: number, { family = 'openmpi', path = 'rule' } = {}) {
  const han = priority === undefined ? undefined : { priority, rivalPriority: 30 };
  const ranks = hosts.split(' ').map((host) => ({
    host,
    phase: 'finalized',
    han,
    profile: { functions: [{ paths: [{ name: path }] }] },
  }));
  return describeHanUse({ engine: { family }, settings: { 'coll.priority': 50 } }, { ranks });
}

test.each([
  [use('a a b', undefined, { family: 'mpich' }), 'not_open_mpi', /part of Open MPI/],
  [use('a a b'), 'not_loaded', /did not load/],
  [use('a a', 100), 'one_host', /one host/],
  [use('a b', 100), 'one_per_host', /one rank/],
  [use('a a b', 30), 'below_rival', /30, is not above the 30/],
  [use('a a b', 50), 'below_hpcrun', /50, is not above coll.priority, 50/],
  [use('a a b', 51), 'no_calls', /no call was known/],
  [use('a a b', 51, { path: 'han' }), null, /^ran, at priority 51/],
])('case %# has the reason $1', (han, reason, words) => {
  expect(han).toMatchObject({ ran: reason === null, reason });
  const settings = { 'coll.priority': 50, 'han.priority': '1' };
  expect(explainHan({ han, mpi: {}, settings })).toMatch(words);
});

test('nothing is claimed where no rank had the library', () => {
  expect(describeHanUse({}, { ranks: [{ phase: 'before_mpi' }] })).toBeUndefined();
});

test('stats mentions HAN only where it was in question', () => {
  const record = { han: use('a a', 0), mpi: { family: 'openmpi' }, settings: {}, hosts: [{}] };
  expect(explainHan(record)).toBeNull();
  expect(explainHan({ ...record, settings: { 'coll.priority': 10 } })).not.toBeNull();
  expect(explainHan({ ...record, hosts: [{}, {}] })).not.toBeNull();
  expect(explainHan({ ...record, hosts: [{}, {}], mpi: { family: 'mpich' } })).toBeNull();
});
