import { describe, expect, test, vi } from 'vitest';
import { belongsToRuntime, lookUp } from '../../../src/settings/mca/catalogue.ts';
import { checkParameter } from '../../../src/settings/mca/check.ts';
import { keyOf, parameterOf } from '../../../src/settings/mca/keys.ts';
import { loadCatalogue } from '../../../src/toolchain/ompi-info.ts';
import { Workspace } from '../../e2e/workspace.ts';
import { VERSION_4, VERSION_5 } from './catalogues.ts';
import { catalogue, openMpi } from './installed.ts';

function verdict(declared, assignment: string) {
  const [name, value] = assignment.split('=');
  return checkParameter(declared, name, value)
    .map(({ severity, message }) => `${severity}: ${message}`)
    .join('\n');
}

test('keys and parameters name each other', () => {
  expect(['han.priority', 'HAN.Priority', 'mca.btl', 'MCA.BTL'].map(parameterOf)).toEqual([
    'coll_han_priority',
    'coll_han_priority',
    'btl',
    'btl',
  ]);
  expect(parameterOf('mca.btl_tcp_latency_enP1s0')).toBe('btl_tcp_latency_enP1s0');
  expect(['simd', 'han.', 'mca'].map(parameterOf)).toEqual([undefined, undefined, undefined]);
  expect(['coll_han_priority', 'btl'].map(keyOf)).toEqual(['han.priority', 'mca.btl']);
});

describe('the installed Open MPI', () => {
  test('has no default that we would refuse', () => {
    const settable = Object.entries(catalogue.parameters).filter(([, p]) => !p.informational);
    expect(settable.length).toBeGreaterThan(400);
    expect(settable.flatMap(([name, p]) => checkParameter(catalogue, name, p.default))).toEqual([]);
  });

  test("is listed alike whatever the user's variables and files say", async () => {
    const home = new Workspace();
    await home.exec('mkdir', ['.openmpi']);
    home.write('.openmpi/mca-params.conf', 'coll_tuned_priority = 77\n');
    vi.stubEnv('HOME', home.path);
    vi.stubEnv('OMPI_MCA_coll_han_priority', '99');
    vi.stubEnv('OMPI_MCA_coll', '^han');
    // Another library is another question, so this is not answered from the cache.
    const listed = await loadCatalogue({ ...openMpi, library: openMpi.header });
    vi.unstubAllEnvs();
    expect(listed.components).toEqual(catalogue.components);
    for (const name of ['coll', 'coll_han_priority', 'coll_tuned_priority'])
      expect(listed.parameters[name]).toEqual(catalogue.parameters[name]);
  });

  test.each([
    'coll_han_priority=100',
    'ompi_coll_han_priority=0x10',
    'btl_tcp_eager_limit=64K',
    'btl_tcp_eager_limit=1MiB',
    'mpi_yield_when_idle=yes',
    'mpi_leave_pinned=AUTO',
    'coll_base_verbose=5',
    'coll_base_verbose=debug',
    'coll_tuned_allreduce_algorithm=4',
    'coll_tuned_allreduce_algorithm=Ring',
    'btl_tcp_flags=send,put',
    'btl_tcp_flags=3',
    'btl=self,vader,tcp',
    'btl=^openib,uct',
    'btl=',
    'btl_tcp_bandwidth_eth0=100',
    'async_mpi_finalize=1',
    'coll_hcoll_enable=0',
    'btl_openib_warn_no_device_params_found=0',
  ])('takes %s', (assignment) => {
    expect(verdict(catalogue, assignment)).toBe('');
  });

  test.each([
    ['coll_han_prioity=1', /^error.*Did you mean 'coll_han_priority'.*han\.priority/],
    ['OMPI_MCA_btl=tcp', /^error.*Did you mean 'btl'/],
    ['han_priority=1', /^error.*Did you mean 'coll_han_priority'/],
    ['opal_coll_han_priority=1', /does not list/],
    ['coll_han_turbo=1', /^error.*no parameter/],
    ['constructor=1', /^error.*no parameter/],
    ['__proto__=1', /^error.*no parameter/],
    ['a b=1', /^error.*not a parameter's name/],
    ['btl_tcp_turbo=1', /^warning.*does not list/],
    ['coll_fca_enable=1', /^warning.*no coll component fca/],
    ['coll_han_prio=1', /^error.*Did you mean 'coll_han_priority'/],
    ['coll_han_priority=high', /^error.*'high' as 0/],
    ['coll_han_priority=', /^error.*no value/],
    ['coll_han_priority=4G', /^error.*out of range/],
    ['coll_han_priority=0100', /^warning.*octal, 64/],
    ['btl_tcp_eager_limit=1.5M', /^error.*as 1$/],
    ['btl_tcp_links=-1', /^error.*out of range/],
    ['mpi_yield_when_idle=on', /^error.*true, false/],
    ['mpi_yield_when_idle=TRUE', /^error.*Did you mean 'true'/],
    ['coll_base_verbose=loud', /^error.*0 to 100/],
    ['coll_tuned_allreduce_algorithm=99', /^error.*ring \(4\)/],
    ['coll_tuned_allreduce_algorithm=rign', /^error.*Did you mean 'ring'/],
    ['btl_tcp_flags=send,fly', /^error.*a list of send/],
    ['coll_tuned_allreduce_algorithm_count=3', /^error.*cannot be set/],
    ['btl=self,tpc', /^error.*Did you mean 'tcp'/],
    ['btl=self, tcp', /^error.*' tcp'/],
    ['btl=^tpc', /^error.*Did you mean 'tcp'/],
    ['btl=^unheard', /^warning.*no btl component/],
    ['btl=^tcp,^ofi', /^error.*only at the start/],
    ['btl=tcp', /^warning.*leaves out self/],
    ['coll=han,tuned', /^error.*leaves out basic and libnbc/],
    ['coll_libnbc_priority=-1', /^error.*MPI_Init/],
    ['coll_han_allreduce_up_module=7', /^error.*crashes HAN/],
    ['coll_han_bcast_low_module=2', /^error.*crashes HAN/],
    ['coll_han_bcast_dynamic_intra_node_module=9', /^error.*names no component/],
    ['coll_han_bcast_dynamic_intra_node_module=6', /^warning.*only the global level/],
    ['coll_tuned_bcast_algorithm_knomial_radix=1', /^error.*hang/],
  ])('objects to %s', (assignment, expected) => {
    expect(verdict(catalogue, assignment)).toMatch(expected);
  });

  test('long words are shortened', () => {
    const long = 'x'.repeat(100_000);
    for (const assignment of [`${long}=1`, `btl=${long}`, `coll_han_priority=${long}`])
      expect(verdict(catalogue, assignment)).toMatch(/^error.{20,300}$/);
  });
});

test.each([
  ['coll_han_allreduce_dynamic_global_communicator_module=3', /crashes Open MPI 4/, /^$/],
  ['coll_han_allreduce_dynamic_global_communicator_module=1', /crashes Open MPI 4/, /^$/],
  ['coll_han_bcast_dynamic_global_communicator_module=3', /^$/, /^$/],
  ['coll_han_allreduce_up_module=1', /^$/, /^$/],
  ['coll_han_allreduce_up_module=libnbc', /^error.*as 0/, /^error.*crashes HAN/],
  ['btl=self,sm', /^error.*Did you mean 'vader'/, /^$/],
  ['btl=self,vader,smcuda', /^error.*'smcuda'/, /^$/],
  ['btl_smcuda_priority=1', /^warning.*no effect/, /^warning.*not checked/],
  ['prte_keep_fqdn_hostnames=yes', /^warning/, /^error.*true, false/],
  ['hwloc_default_binding_policy=none', /^warning/, /^$/],
  ['hwloc_default_binding_polcy=none', /^warning/, /^error.*mean 'hwloc_default_binding_policy'/],
  ['hwloc_base_binding_policy=none', /^warning/, /^error.*mean 'hwloc_default_binding_policy'/],
  ['plm=shh', /^warning/, /^error.*Did you mean 'ssh'/],
])('%s depends on the version', (assignment, on4, on5) => {
  expect(verdict(VERSION_4, assignment)).toMatch(on4);
  expect(verdict(VERSION_5, assignment)).toMatch(on5);
});

test("Open MPI 5's launcher has parameters of its own, under old names too", () => {
  for (const name of ['plm_ssh_agent', 'plm_rsh_agent', 'prte_ssh_agent'])
    expect(lookUp(VERSION_5, name)).toMatchObject({ name: 'plm_ssh_agent', runtime: true });
  expect(belongsToRuntime(VERSION_5, 'hwloc_default_binding_policy')).toBe(true);
  expect(belongsToRuntime(VERSION_5, 'coll_han_priority')).toBe(false);
  expect(belongsToRuntime(VERSION_4, 'plm_rsh_agent')).toBe(false);
});
