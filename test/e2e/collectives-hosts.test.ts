import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { assert, beforeAll, describe, expect, test } from 'vitest';
import { Cluster, obstacleTo } from './cluster.ts';
import { MPIS, outputMatching, ROOT, Workspace } from './workspace.ts';

const COLLECTIVES =
  'barrier bcast reduce allreduce gather scatter allgather allgatherv alltoall reduce_scatter_block'.split(
    ' ',
  );
const HIERARCHICAL = COLLECTIVES.map((name) => `coll.${name}.algorithm=hierarchical`);
const BLOCKS = '--hosts node1:2,node2:2';
const ROUND_ROBIN = `${BLOCKS} --placement cyclic`;
const MESSAGE_BYTES = 16 * 2 ** 20;
const AROUND_MPICH_FAULTS = {
  // 4.0 often hangs in MPI_Finalize over TCP, so its ranks use the one kernel.
  UCX_TLS: 'all',
  // Its own reduce loses the input of a rank 0 that is alone on its host.
  MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE: '0',
};

const obstacle = await obstacleTo();
const work = new Workspace('wire.c', 'queued.c');

function differentialSources() {
  const folder = join(ROOT, 'native/test/differential');
  const sources = readdirSync(folder).filter((name) => name.endsWith('.c'));
  return [
    ...sources.map((name) => join(folder, name)),
    `-I${join(ROOT, 'native')}`,
    '-D_GNU_SOURCE',
    '-O1',
    '-ldl',
  ];
}

describe.skipIf(obstacle)(`collectives across hosts${obstacle}`, () => {
  const cluster = new Cluster(work);

  describe.each(MPIS)('with %s', (mpi) => {
    const differential = `./differential-${MPIS.indexOf(mpi)}`;
    // These hosts share their cores, which neither MPI can know.
    const run = (line: string, env = {}) =>
      cluster.run(['--mpi', mpi, '--bind', 'none', ...line.split(' ')], {
        env: { OMPI_MCA_mpi_yield_when_idle: '1', ...env },
      });
    beforeAll(() =>
      work.succeed(['build', '--mpi', mpi, ...differentialSources(), '-o', differential]),
    );

    test.each([
      ['2+2 ranks', 1, BLOCKS, HIERARCHICAL],
      ['3+1 ranks', 2, '--hosts node1:3,node2:1', [...HIERARCHICAL, 'coll.segment_size=16K']],
      ['round-robin ranks', 3, ROUND_ROBIN, [...HIERARCHICAL, 'coll.allreduce.algorithm=lanes']],
      [
        'three hosts and the built-in rules',
        4,
        '--hosts node1:1,node2:2,node3:1',
        ['coll.reproducible=true'],
      ],
    ])('agree with the MPI on %s', async (_, seed, placement, settings) => {
      const flags = settings.map((setting) => `--set ${setting}`).join(' ');
      const result = await run(
        `${placement} ${flags} ${differential} ${seed} 10`,
        mpi === 'mpich' ? AROUND_MPICH_FAULTS : {},
      );
      assert.equal(result.exitCode, 0, result.stderr);
      expect(result.stdout).toMatch(/^\d+ cases agree:.* hierarchical \d+/);
      const { calls } = await work.stats();
      expect(calls.filter(({ accelerated }) => accelerated > 0)).toHaveLength(COLLECTIVES.length);
      expect(await cluster.leftovers()).toEqual([]);
    });

    test('messages are matched by the library too', async () => {
      const result = await run(
        '--hosts node1:1,node2:1 --set match.mode=always queued.c deep 200',
        mpi === 'mpich' ? AROUND_MPICH_FAULTS : {},
      );
      assert.equal(result.exitCode, 0, result.stderr);
      expect(result.stdout).toBe('0 wrong\n0 wrong');
      expect((await work.stats()).matching).toMatchObject({ mode: 'always', engaged_ranks: 2 });
    });

    test.each([
      ['blocks', BLOCKS],
      ['round-robin', ROUND_ROBIN],
    ])('cross the network no more than they must, with ranks in %s', async (_, placement) => {
      const job = run(`${placement} wire.c`);
      const { bcast, allreduce, wrong } = JSON.parse(await outputMatching(job.stdout, /}/));
      // Over TCP, MPICH 4.0 may never finish.
      job.kill();
      await job;
      expect(wrong).toBe(0);
      // A broadcast must cross once, and an allreduce once each way.
      for (const share of [bcast / MESSAGE_BYTES, allreduce / (2 * MESSAGE_BYTES)]) {
        expect(share).toBeGreaterThanOrEqual(1);
        expect(share).toBeLessThanOrEqual(1.1);
      }
    });
  });
});
