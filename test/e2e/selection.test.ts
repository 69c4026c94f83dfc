import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { MOST_RULES } from '../../src/settings/selection/read.ts';
import { Cluster, obstacleTo } from './cluster.ts';
import { expectRefusal, HPCRUN, MPIS, servedIn, Workspace } from './workspace.ts';

const obstacle = await obstacleTo();
const work = new Workspace('behave.c');
const hpcrun = (line: string, options = {}) => work.hpcrun(line.split(' '), options);
const programFor = (mpi: string) => `./behave-${mpi.replace(/\W/g, '')}`;

/** As `FUNCTION:PATH`. */
const pathsIn = ({ calls }) =>
  calls.flatMap(({ name, paths }) => paths.map((path) => `${name}:${path.name}`)).toSorted();

beforeAll(async () => {
  for (const mpi of new Set([...MPIS, 'openmpi']))
    await work.succeed(['build', '--mpi', mpi, 'behave.c', '-o', programFor(mpi)]);
  work.write('own.rules', 'format 1\nbarrier node * * host\nallreduce node 2 :1K slices\n');
});

describe('on one host', () => {
  const program = programFor('openmpi');
  const ruled = ['MPI_Allreduce:slices', 'MPI_Barrier:rule'];

  test('rules choose, a forced algorithm beats them, and the record keeps them', async () => {
    await hpcrun(`run -n 2 --set coll.rules=own.rules ${program}`);
    const record = await work.stats();
    expect(pathsIn(record)).toEqual(ruled);
    expect(record.rules).toEqual({
      path: join(work.path, 'own.rules'),
      lines: ['barrier node * * host', 'allreduce node 2 :1024 slices'],
    });
    expect((await hpcrun('stats --show algorithms')).stdout).toMatch(/a rule chose the MPI's own/);
    await hpcrun(`run -n 2 --set coll.allreduce.algorithm=whole ${program}`, {
      env: { HPCR_COLL_RULES: 'own.rules' },
    });
    expect(pathsIn(await work.stats())).toEqual(['MPI_Allreduce:whole', 'MPI_Barrier:rule']);
  });

  test('inherited rules do not act', async () => {
    const env = { HPCR_RULES: 'allreduce,node,0,,0,,host' };
    const { stderr } = await hpcrun(`run -n 2 ${program}`, { env });
    expect(stderr).toMatch(/HPCR_RULES: .*no effect. Did you mean HPCR_COLL_RULES/);
    expect(pathsIn(await work.stats())).toEqual(['MPI_Allreduce:tiny', 'MPI_Barrier:tiny']);
  });

  test('env and --dry-run deliver the rules, however their line is used', async () => {
    const flags = '--set coll.rules=own.rules';
    const script = [
      `$("$0" env ${flags}) printenv HPCR_RULES`,
      `eval "$("$0" env ${flags}) printenv HPCR_RULES"`,
      `eval "$("$0" run -n 1 --dry-run ${flags} printenv HPCR_RULES)"`,
      `eval "$("$0" env --export --plain ${flags})"; "$0" run -n 1 printenv HPCR_RULES`,
    ].join('\n');
    const { stdout } = await work.exec('sh', ['-c', script, HPCRUN]);
    expect(stdout.split('\n')).toEqual(
      Array(4).fill('barrier,node,0,,0,,host/allreduce,node,2,2,0,1024,slices'),
    );
  });

  test('a broken rules file and a contradiction stop the launch', async () => {
    work.write('bad.rules', 'format 1\nbcast node * * queu\n\nbcast node 4:2 * host\n');
    const broken = await hpcrun('run --set coll.rules=bad.rules echo started');
    expectRefusal(broken, 125, /bad.rules:2: error: .*'queue'.*\n.*bad.rules:4: error: /);
    expect(broken.stdout).toBe('');
    expectRefusal(await hpcrun('env --set coll.rules=gone'), 2, /--set coll.rules: .*no such file/);
    expectRefusal(
      await hpcrun('run --plain --set coll.reproducible=yes true'),
      125,
      /coll.reproducible needs hpcrun's reductions/,
    );
  });

  test('says so when reductions escaped coll.reproducible', async () => {
    const line = 'run -n 2 --set coll.reproducible=true';
    expect((await hpcrun(`${line} ${program}`)).stderr).not.toContain('coll.reproducible');
    const script = work.write(
      'mixed.sh',
      `#!/bin/sh\n[ "$OMPI_COMM_WORLD_RANK" = 1 ] && unset LD_PRELOAD\nexec ${program}\n`,
    );
    expect((await hpcrun(`${line} ${script}`)).stderr).toContain(
      'coll.reproducible did not cover 10 calls of MPI_Allreduce (ranks_differ)',
    );
  });
});

test('config keeps booleans, sizes and paths, and check follows the path', async () => {
  const own = new Workspace();
  const cwd = join(own.path, 'sub');
  mkdirSync(cwd);
  own.write('hpcrun.toml', '[coll]\nsegment_size = "64K"\n');
  own.write('sub/a.rules', 'format 1\nbcast node * * queue\nbcast node 2 * host\n');
  const config = (line: string) => own.hpcrun(['config', ...line.split(' ')], { cwd });
  await config('set coll.reproducible On');
  await config('set coll.rules a.rules');
  expect(readFileSync(join(own.path, 'hpcrun.toml'), 'utf8')).toContain(
    'reproducible = true\nrules = "sub/a.rules"',
  );
  expect((await config('set coll.priority -1')).stderr).toMatch(/refused: .*coll.reproducible/);
  const { stdout, exitCode } = await config('check');
  expect(stdout).toMatch(/toml:3: error: [^]*a.rules:3: warning: .*never matches[^]*hpcrun rules/);
  expect(exitCode).toBe(1);
});

describe.skipIf(obstacle)(`on two hosts${obstacle}`, () => {
  const cluster = new Cluster(work);
  // MPICH 4.0 often hangs in MPI_Finalize over TCP, so its ranks use the one kernel.
  const run = (mpi: string, flags: string) =>
    cluster.run(['--mpi', mpi, ...flags.split(' '), programFor(mpi), 'large'], {
      env: { UCX_TLS: 'all' },
    });

  test.each(MPIS)('the longest list of rules reaches the ranks of %s', async (mpi) => {
    const filler = Array.from(
      { length: MOST_RULES - 1 },
      (_, index) => `reduce_scatter_block leaders 1000000:2000000 ${index + 1000}G nonblocking`,
    );
    work.write('long.rules', ['format 1', ...filler, 'allreduce comm * * tree'].join('\n'));
    await run(mpi, '--hosts node1:1,node2:1 --set coll.rules=long.rules');
    expect(pathsIn(await work.stats())).toContain('MPI_Allreduce:tree');
  });

  test('HAN runs where it is the higher, but for what it cannot serve', async () => {
    await run('openmpi', '--hosts node1:2,node2:1 --set han.priority=60');
    const record = await work.stats();
    expect(record).toMatchObject({ exit_code: 0, han: { priority: 60, ran: true, reason: null } });
    expect(pathsIn(record)).toEqual([
      'MPI_Allreduce:han',
      'MPI_Barrier:han',
      'MPI_Bcast:hierarchical',
    ]);
    expect((await hpcrun('stats')).stdout).toMatch(/^HAN +ran, at priority 60/m);
  });

  test('a forced algorithm is not given to HAN', async () => {
    await run(
      'openmpi',
      '--hosts node1:2,node2:1 --set han.priority=60 --set coll.barrier.algorithm=hierarchical',
    );
    expect(pathsIn(await work.stats())).toEqual([
      'MPI_Allreduce:han',
      'MPI_Barrier:hierarchical',
      'MPI_Bcast:hierarchical',
    ]);
  });

  test('ours run where they are not the lower', async () => {
    const { stderr } = await run(
      'openmpi',
      '--hosts node1:2,node2:1 --set han.priority=60 --set coll.priority=60',
    );
    expect(stderr).toContain('its priority, 60, is not above coll.priority, 60');
    const record = await work.stats();
    expect(record).toMatchObject({ exit_code: 0, han: { ran: false, reason: 'below_hpcrun' } });
    expect(servedIn(record).map(({ count, accelerated }) => count - accelerated)).toEqual([
      0, 0, 0,
    ]);
  });
});
