import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { COLLECTIVES } from '../../src/settings/collectives.ts';
import { expectRefusal, HPCRUN, MPIS, Workspace } from './workspace.ts';

// Oversubscribed MPICH spins.
const THREE_RANKS = ['--mpi', 'openmpi', '-n', '3', '--oversubscribe'];

const rowsAt = (sizes: number[], more: object) =>
  COLLECTIVES.flatMap((name) =>
    (name === 'barrier' ? [0] : sizes).map((bytes) => ({ name, bytes, ...more })),
  );

test.each(MPIS)('bench all has a section for each collective on %s', async (mpi) => {
  const work = new Workspace();
  const { stdout } = await work.succeed([
    'bench',
    'all',
    '--mpi',
    mpi,
    '-n',
    '2',
    '--sizes',
    '8,256',
  ]);
  expect(stdout).toMatch(/^all collectives \(float sum\) on 2 ranks/);
  const sections = [...stdout.matchAll(/^(\w+): geometric mean [\d.]+x\n +size /gm)];
  expect(sections.map(([, name]) => name)).toEqual(COLLECTIVES);
  expect(stdout).toMatch(/^ +0 B .* - +tiny$/m);
  expect(stdout).toMatch(/speed-up over all rows: [\d.]+x\. Every result was checked/);
  expect(await work.stats()).toMatchObject({
    collectives: COLLECTIVES,
    results: rowsAt([8, 256], { fallback: null }),
  });
});

test('odd sizes are right across unequal nodes', async () => {
  const across = COLLECTIVES.flatMap((name) => ['--set', `coll.${name}.algorithm=hierarchical`]);
  const { stdout } = await new Workspace().succeed([
    ...'bench all --json --type int8 --op bxor --sizes 3,70001 --set coll.ranks_per_node=2'.split(
      ' ',
    ),
    ...across,
    ...THREE_RANKS,
  ]);
  expect(JSON.parse(stdout).results).toMatchObject(
    rowsAt([3, 70_001], { algorithm: 'hierarchical' }),
  );
});

test('each row says why the host ran, and an idle flag is noted', async () => {
  const { stdout, stderr } = await new Workspace().succeed(
    'bench MPI_Bcast Gather -n 2 --sizes 8 --op max --set coll.ranks_per_node=1'.split(' '),
  );
  expect(stderr).toContain('--op has no effect');
  expect(stdout).toMatch(/^bcast, gather \(float\) on 2 ranks/);
  expect(stdout.match(/^ *8 B .* host \(one_per_node\)$/gm)).toHaveLength(2);
  expect(stdout).toContain('"host (one_per_node)" rows ran');
});

test("a size beyond a rank's memory is exit 2, and the others are measured", async () => {
  const script = 'ulimit -d 1000000; "$0" bench alltoall barrier -n 2 --sizes 8,160M --json';
  const result = await new Workspace().exec('bash', ['-c', script, HPCRUN]);
  expectRefusal(result, 2, /alltoall of 160 MiB .*needs .* of memory/);
  expect(JSON.parse(result.stdout).results).toMatchObject([
    { name: 'alltoall', bytes: 8 },
    { name: 'barrier', bytes: 0 },
  ]);
});

describe('one wrong result is exit 1', () => {
  const work = new Workspace('corrupter.c');
  const library = join(work.path, 'corrupter.so');
  beforeAll(async () => {
    await work.succeed([
      'build',
      '--mpi',
      'openmpi',
      'corrupter.c',
      '-shared',
      '-fPIC',
      '-o',
      library,
    ]);
  }, 120_000);

  const places = {
    barrier: 'rank \\d left before rank [12] had come',
    bcast: 'at 4 KiB, element 77 on rank 1 with root 2',
    reduce: 'at 4 KiB, element 77 on rank 1 with root 1',
    allreduce: 'at 4 KiB, element 77 on rank 1',
    gather: 'at 4 KiB, element 2125 on rank 1 with root 1',
    scatter: 'at 4 KiB, element 77 on rank 1 with root 2',
    allgather: 'at 4 KiB, element 2125 on rank 1',
    allgatherv: 'at 4 KiB, element 2125 on rank 1',
    alltoall: 'at 4 KiB, element 2125 on rank 1',
    reduce_scatter_block: 'at 4 KiB, element 77 on rank 1',
  };

  test.each(COLLECTIVES)('in %s', async (name) => {
    const flags = [...THREE_RANKS, '--sizes', '4K', '--json', '-x', `LD_PRELOAD=${library}`];
    const result = await work.hpcrun(['bench', name, ...flags]);
    expectRefusal(result, 1, new RegExp(`wrong result from .* ${name}\\b.* ${places[name]}$`, 'm'));
    expect(JSON.parse(result.stdout)).toMatchObject({ exit_code: 1, results: [] });
  });
});
