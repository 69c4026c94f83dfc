// Message matching as users meet it. native/test has the proof of its ordering.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectRefusal, MPIS, outputMatching, Workspace } from './workspace.ts';

const ALWAYS = ['--set', 'match.mode=always'];

describe.each(MPIS)('with %s', (mpi) => {
  const work = new Workspace('queued.c', 'queued.F90');
  const words = (...rest: string[]) => ['run', '--mpi', mpi, '-n', '2', ...rest];
  const matchingOf = async (...rest: string[]) => {
    expect((await work.succeed(words(...rest))).stdout).toBe('0 wrong\n0 wrong');
    return (await work.stats()).matching;
  };
  beforeAll(() => work.succeed(['build', '--mpi', mpi, 'queued.c', '-o', 'queued']));

  test('a deep queue engages it, with the kernel that simd names', async () => {
    const matching = await matchingOf('--set', 'simd=portable', './queued', 'deep', '2000');
    expect(matching).toMatchObject({ mode: 'auto', kernels: ['portable'], engaged_ranks: 2 });
    expect(matching.posted.deepest).toBeGreaterThan(1000);
    expect(matching.posted.mean_search).toBeGreaterThan(100);
    expectRefusal(
      await work.hpcrun(['stats', '--show', 'matching', '--rank', '1']),
      2,
      /leave out --rank/,
    );
  });

  test('a shallow one does not', async () => {
    expect(await matchingOf('./queued', 'deep', '8')).toMatchObject({
      mode: 'auto',
      engaged_ranks: 0,
    });
  });

  test('it steps aside for MPI_THREAD_MULTIPLE', async () => {
    expect(await matchingOf(...ALWAYS, './queued', 'threads', '8')).toMatchObject({
      mode: 'threads',
      engaged_ranks: 0,
    });
  });

  test('a job that is stopped lists what was waiting', async () => {
    const job = work.hpcrun(words(...ALWAYS, './queued', 'hang'));
    await outputMatching(job.stdout, /waiting/);
    await sleep(300);
    job.kill('SIGINT');
    const { stderr } = await job;
    expect(stderr).toContain(
      'rank 0: at least 2 waiting receives: from 1, tag 7; from any source, tag 8\n',
    );
    expect(stderr).toContain('rank 0: at least 2 unreceived messages: from 1, tags 4, 5');
  });

  test('a deep row of bench match engages without a shallow one before it', async () => {
    await work.succeed(['bench', 'match', '--mpi', mpi, '--depths', '1024']);
    expect((await work.stats()).results[0].engaged_rounds).toBeGreaterThan(1);
  });

  test('Fortran gets its values, statuses and handles', async () => {
    const env = { FFLAGS: '-DBINDING=3' };
    expect((await work.succeed(words(...ALWAYS, 'queued.F90'), { env })).stdout).toBe('TTTT');
    expect((await work.stats()).matching).toMatchObject({ engaged_ranks: 2 });
  });
});

describe('hpcrun bench match', () => {
  const work = new Workspace('corrupter.c');
  const words = (...rest: string[]) => ['bench', 'match', '--mpi', MPIS[0], ...rest];

  test('times each case on both sides, and then the queues alone', async () => {
    const { stdout } = await work.succeed(words('--depths', '0,4', ...ALWAYS));
    expect(stdout).toMatch(/^wildcard +4( +[\d.]+){2} +[\d.]+x +[\d.]+ - [\d.]+ +(avx|portable)/m);
    expect(stdout).toMatch(/^case +depth +list +hash +portable .*hpcrun$/m);
    const { results, queues } = await work.stats();
    const rows = ['posted', 'wildcard', 'unexpected']
      .flatMap((name) => [0, 4].map((depth) => ({ name, depth })))
      .concat({ name: 'shuffled', depth: 4 }, { name: 'ordered', depth: 4 });
    expect(results).toMatchObject(rows);
    expect(queues).toMatchObject(rows);
  });

  test('says what matched while it was timing', async () => {
    await work.succeed(words('--depths', '0,1024'));
    const [empty, deep] = (await work.stats()).results;
    expect(empty).toMatchObject({ name: 'posted', depth: 0, fallback: 'unengaged' });
    expect(deep).toMatchObject({ name: 'posted', depth: 1024, fallback: null, back_offs: 0 });
  });

  test('a wrong payload is exit 1, and gets no row', async () => {
    await work.succeed([
      'build',
      '--mpi',
      MPIS[0],
      'corrupter.c',
      '-shared',
      '-fPIC',
      '-o',
      'c.so',
    ]);
    const result = await work.hpcrun(
      words('--depths', '80', '--json', '-x', `LD_PRELOAD=${work.path}/c.so`),
    );
    expectRefusal(result, 1, /rank 0 got a wrong payload in posted at depth 80/);
    expect(JSON.parse(result.stdout).results).toEqual([]);
  });
});
