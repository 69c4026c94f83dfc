import { join, relative } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Refusal } from '../../../src/base/errors.ts';
import { notice } from '../../../src/base/terminal.ts';
import { planParameters } from '../../../src/launch/mpi-parameters.ts';
import { makePlan } from '../../../src/settings/mca/plan.ts';
import { Workspace } from '../../e2e/workspace.ts';
import { VERSION_4, VERSION_5 } from './catalogues.ts';
import { openMpi } from './installed.ts';

vi.mock('../../../src/base/terminal.ts');

const work = new Workspace();
const pathOf = (name: string, text: string) => join(work.path, work.write(name, text));
const GOOD_RULES = pathOf('good.rules', '1\n7\n1\n1\n1\n0 3 0 0\n');
const BAD_RULES = pathOf('bad.rules', '1\n7\n1\n1\n2\n0 3 0 0\n64K 2 0 0\n');

async function plan(settings, env = {}, more = {}) {
  vi.mocked(notice).mockClear();
  const request = { mpi: openMpi, settings, env, ranksPerHost: [2, 2], ...more };
  const parameters = await planParameters(request);
  return { ...parameters, said: vi.mocked(notice).mock.calls.join('\n') };
}

test('good settings are delivered in silence', async () => {
  expect(await plan({ simd: 'auto', 'han.priority': '100', 'mca.btl': 'self,tcp' })).toEqual({
    ranks: { coll_han_priority: '100', btl: 'self,tcp' },
    runtime: {},
    launcherOnly: [],
    said: '',
  });
});

test("the launcher's own parameters are told apart", async () => {
  const names = 'plm_rsh_no_tree_spawn orte_tag_output orte_base_help_aggregate btl_tcp_links';
  const settings = Object.fromEntries(names.split(' ').map((name) => [`mca.${name}`, '1']));
  expect((await plan(settings)).launcherOnly).toEqual(['plm_rsh_no_tree_spawn', 'orte_tag_output']);
});

test('every bad setting is refused at once', async () => {
  const refused = plan({ 'han.priority': 'high', 'mca.bttl': 'tcp' });
  await expect(refused).rejects.toThrow(Refusal);
  await expect(refused).rejects.toThrow(/^han\.priority: .*\nmca\.bttl: .*Did you mean 'btl'/);
});

test('two names of one parameter must agree', async () => {
  await expect(plan({ 'mca.opal_abort_delay': '1', 'mca.mpi_abort_delay': '2' })).rejects.toThrow(
    /are one parameter/,
  );
});

test('a setting beats a variable that uses a synonym', async () => {
  const { ranks } = await plan({ 'mca.opal_abort_delay': '1' }, { OMPI_MCA_mpi_abort_delay: '2' });
  expect(ranks).toEqual({ opal_abort_delay: '1', mpi_abort_delay: '1' });
});

test('a switch is turned on once, unless the user chose', async () => {
  const forced = { 'mca.coll_tuned_bcast_algorithm': '3', 'mca.coll_tuned_reduce_algorithm': '2' };
  const turnedOn = await plan(forced);
  expect(turnedOn.ranks.coll_tuned_use_dynamic_rules).toBe('1');
  expect(turnedOn.said).toMatch(/^setting coll_tuned_use_dynamic_rules=1, which .* needs$/);

  const off = await plan({ ...forced, 'mca.coll_tuned_use_dynamic_rules': 'false' });
  expect(off.ranks.coll_tuned_use_dynamic_rules).toBe('false');
  expect(off.said).toMatch(/bcast_algorithm has no effect, because mca\.coll_tuned_use_\w+ is off/);

  const offOutside = await plan(forced, { OMPI_MCA_coll_tuned_use_dynamic_rules: '0' });
  expect(offOutside.ranks).not.toHaveProperty('coll_tuned_use_dynamic_rules');
  expect(offOutside.said).toMatch(/because OMPI_MCA_coll_tuned_use_dynamic_rules is off/);

  expect((await plan({ 'mca.coll_tuned_bcast_algorithm': 'ignore' })).said).toBe('');
});

test('a rules file is checked, and named by its full path', async () => {
  const key = 'mca.coll_tuned_dynamic_rules_filename';
  expect((await plan({ [key]: relative('.', GOOD_RULES) })).ranks).toEqual({
    coll_tuned_dynamic_rules_filename: GOOD_RULES,
    coll_tuned_use_dynamic_rules: '1',
  });
  await expect(plan({ [key]: BAD_RULES })).rejects.toThrow(/bad\.rules:7: error: .*64K/);
  await expect(plan({ [key]: '/dev/null' })).rejects.toThrow(/regular file/);
  await expect(plan({ 'han.dynamic_rules_filename': 'absent' })).rejects.toThrow(/no such file/);
});

test('variables get warnings, and nothing is changed', async () => {
  const { ranks, said } = await plan(
    {},
    {
      OMPI_MCA_coll_han_prioity: '1',
      OMPI_MCA_coll_han_allreduce_up_module: '7',
      OMPI_MCA_coll_tuned_dynamic_rules_filename: BAD_RULES,
    },
  );
  expect(ranks).toEqual({});
  expect(said).toMatch(/^warning: OMPI_MCA_coll_han_prioity: .*Did you mean/m);
  expect(said).toMatch(/^warning: OMPI_MCA_coll_han_allreduce_up_module: .*crashes/m);
  expect(said).toMatch(/no effect without OMPI_MCA_coll_tuned_use_dynamic_rules=1/);
  expect(said).toMatch(/bad\.rules:7: /);
});

test("without parameters, or with a launcher's own, the installation is not asked", async () => {
  const mpi = { ...openMpi, wrapper: '/no/mpicc', launcher: '/no/mpiexec' };
  const env = {
    OMPI_MCA_initial_wdir: '/',
    OMPI_MCA_orte_hnp_uri: 'x',
    OMPI_MCA_ess: '^singleton',
  };
  expect(await plan({ simd: 'auto' }, env, { mpi })).toEqual({
    ranks: {},
    runtime: {},
    launcherOnly: [],
    said: '',
  });
  const unchecked = await plan({ 'han.priority': '5' }, {}, { mpi });
  expect(unchecked.ranks).toEqual({ coll_han_priority: '5' });
  expect(unchecked.said).toMatch(/no ompi_info.*unchecked/);
});

test('MPICH gets none of them', async () => {
  const mpi = { ...openMpi, family: 'mpich', name: 'MPICH', version: '4.0.2' };
  const env = { OMPI_MCA_nonsense: '1' };
  expect(await plan({ 'han.priority': 'high', 'mca.btl': 'tcp' }, env, { mpi })).toEqual({
    ranks: {},
    runtime: {},
    launcherOnly: [],
    said: 'han.priority, mca.btl are for Open MPI and have no effect with MPICH 4.0.2',
  });
  expect((await plan({}, env, { mpi })).said).toBe('');
});

test("a forced allreduce does not reach hpcrun's own", async () => {
  const settings = { 'coll.priority': 50, 'mca.coll_tuned_allreduce_algorithm': 'ring' };
  const here = { ranksPerHost: [2], preloads: true };
  expect((await plan(settings, {}, here)).said).toMatch(/coll\.priority=-1/);
  expect((await plan({ ...settings, 'coll.priority': -1 }, {}, here)).said).not.toMatch(/serves/);
});

test.each([
  [VERSION_4, 'coll_han_priority=100', [2, 1], /^$/],
  [VERSION_4, 'coll_han_priority=100', undefined, /^$/],
  [
    VERSION_4,
    'coll_han_priority=100',
    [4],
    /^HAN will not be used: all ranks are on one node[^;]*$/,
  ],
  [VERSION_4, 'coll_han_priority=100', [4, 0], /one node/],
  [VERSION_4, 'coll_han_priority=100', [1, 1, 1], /one rank on each node/],
  [VERSION_4, 'coll_han_priority=100 coll=^han', [2, 2], /coll=\^han leaves it out/],
  [VERSION_4, 'coll_han_priority=20', [2, 2], /priority, 20, is not above tuned's 30/],
  [VERSION_4, 'coll_han_priority=20 coll=^tuned', [2, 2], /^$/],
  [VERSION_4, 'coll_han_reproducible=1', [2, 2], /priority, 0, is not above/],
  [VERSION_4, 'coll=han,basic,libnbc', [4], /one node.*; also, .*basic's 10/],
  [VERSION_4, 'coll=^han', [4], /^$/],
  [VERSION_5, 'coll_han_reproducible=1', [2, 2], /^$/],
  [VERSION_5, 'coll_han_priority=0', [4], /^$/],
])('HAN, case %#', (catalogue, assignments, ranksPerHost, expected) => {
  const settings = assignments.split(' ').map((assignment) => assignment.split('='));
  const { notices } = makePlan(catalogue, { settings, variables: [], env: {}, ranksPerHost });
  expect(notices.join('\n')).toMatch(expected);
});

test("Open MPI's own files count", async () => {
  const env = { OMPI_MCA_mca_base_param_files: pathOf('site.conf', 'coll_han_priority = 100\n') };
  expect((await plan({ 'han.reproducible': '1' }, env)).said).toBe('');

  const configFolder = new Workspace();
  configFolder.write('openmpi-mca-params-override.conf', 'btl = self,tcp\n');
  const { notices } = makePlan(
    { ...VERSION_4, configFolder: configFolder.path },
    { settings: [['btl', 'self']], variables: [], env: {}, ranksPerHost: [2] },
  );
  expect(notices).toEqual([expect.stringMatching(/^mca\.btl has no effect: .*override\.conf/)]);
});

test('components that the user adds are not refused', async () => {
  const folder = new Workspace();
  folder.write('mca_btl_mine.so', '');
  const settings = { 'mca.btl': 'self,mine' };
  await expect(plan(settings)).rejects.toThrow(/no btl component 'mine'/);
  const { ranks } = await plan(settings, { OMPI_MCA_mca_base_component_path: folder.path });
  expect(ranks).toEqual({ btl: 'self,mine' });
});
