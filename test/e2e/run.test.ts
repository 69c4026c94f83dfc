import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { usableCpu } from '../../src/base/cpu.ts';
import { expectRefusal, HPCRUN, IS_ROOT, MPIS, servedIn, Workspace } from './workspace.ts';

describe.each(MPIS)('hpcrun run on %s', (mpi) => {
  const work = new Workspace('behave.c', 'sum.cpp', 'sum.F90', 'profiler.c', 'loader.c');
  const run = (args, options = {}) =>
    work.succeed(['run', '--mpi', mpi, '-n', '2', ...args], options);
  const build = (...args) => work.succeed(['build', '--mpi', mpi, ...args]);
  const allreduces = async () =>
    (await work.stats()).calls.find(({ name }) => name === 'MPI_Allreduce');
  beforeAll(() => build('behave.c', '-o', 'behave'));

  test('accelerates a source, and stats shows it', async () => {
    const { stdout, stderr } = await run(['--label', 'first', 'behave.c']);
    expect(stdout).toBe('2 ranks done');
    expect(stderr.match(/running as root/g)?.length).toBe(IS_ROOT ? 1 : undefined);
    const record = await work.stats('first');
    expect(record).toMatchObject({
      format: 1,
      kind: 'run',
      ranks: 2,
      exit_code: 0,
      command: ['behave.c'],
    });
    expect(servedIn(record)).toMatchObject([
      { name: 'MPI_Allreduce', count: 20, accelerated: 20, bytes: 80, paths: [{ name: 'tiny' }] },
      { name: 'MPI_Barrier', count: 2, accelerated: 2, bytes: 0 },
    ]);
    expect(record.calls[0].seconds).toBeGreaterThan(0);
    // The summary's rows and columns depend on the times; the full table's do not.
    expect((await work.succeed(['stats', '--show', 'functions'])).stdout).toMatch(
      /^MPI_Allreduce +20 +20 +80 B[^]*^total +\d+ +22 /m,
    );
  });

  test('runs C++', async () => {
    expect((await run(['sum.cpp'])).stdout).toBe('(1,3)');
    expect(await allreduces()).toMatchObject({ count: 2, accelerated: 2 });
  });

  test.each([1, 2, 3])('reaches Fortran binding %i', async (binding) => {
    const { stdout } = await run(['sum.F90'], {
      env: { FFLAGS: `-DBINDING=${binding} -fallow-argument-mismatch` },
    });
    expect(stdout).toBe('TTF');
    expect(await allreduces()).toMatchObject({ count: 4, accelerated: 4 });
    expect(readdirSync(work.path)).not.toContain('answers.mod');
  });

  test('picks the MPI that a binary is linked to, with more ranks than cores too', async () => {
    const { stdout } = await work.succeed(['run', '-np', '5', '--oversubscribe', './behave']);
    expect(stdout).toBe('5 ranks done');
    expect(await allreduces()).toMatchObject({ count: 50, accelerated: 50 });
  });

  test('passes arguments untouched', async () => {
    const args = [
      ':',
      '',
      'a b',
      '"$HOME"',
      "it's",
      '-n',
      '3',
      '-np',
      '--help',
      '--',
      '%41',
      '%',
      'é\n*',
      '--mca',
    ];
    const { stdout } = await run(['./behave', 'args', ...args]);
    expect(stdout).toBe(`${args.map((arg) => `[${arg}]`).join('')}2 ranks done`);
  });

  test('passes arguments and variables that are not UTF-8 untouched', async () => {
    const show = work.write('show.sh', '#!/bin/sh\nprintf %s "$1$ODD$PERCENT" | od -An -tx1\n');
    const line = `ODD=$(printf '\\350') "$0" run --mpi "$1" -n 1 -x PERCENT=%41 ${show} "$(printf 'a\\351')"`;
    expect((await work.exec('sh', ['-c', line, HPCRUN, mpi])).stdout).toBe(' 61 e9 e8 25 34 31');
  });

  test('gives all of stdin to rank 0, and end of file to the others', async () => {
    const { stdout } = await run(['./behave', 'input'], {
      stdin: 'pipe',
      input: 'x'.repeat(3_000_000),
    });
    expect(stdout).toContain('rank 0 read 3000000');
    expect(stdout).toContain('rank 1 read 0');
  });

  test('keeps the preload through a script, and drops only its own entry at MPI_Init', async () => {
    const script = work.write('wrap.sh', '#!/bin/sh\n./behave env LD_PRELOAD GREETING\n');
    const { stdout } = await run(['-x', 'LD_PRELOAD=libm.so.6', '-x', 'GREETING=a=b c', script]);
    expect(stdout).toBe('[libm.so.6][a=b c]2 ranks done');
    expect(await allreduces()).toMatchObject({ accelerated: 20 });
  });

  test('hands on the certificates that it hides from Node', async () => {
    const { stdout } = await run(['./behave', 'env', 'NODE_EXTRA_CA_CERTS', 'HPCR_CA_CERTS'], {
      env: { NODE_EXTRA_CA_CERTS: '/my certs.pem' },
    });
    expect(stdout).toBe('[/my certs.pem][unset]2 ranks done');
  });

  test('reaches an MPI that is loaded late', async () => {
    await build('behave.c', '-shared', '-fPIC', '-o', 'behave.so');
    await build('loader.c', '-Wl,--as-needed', '-ldl', '-o', 'loader');
    expect((await run(['./loader', './behave.so'])).stdout).toBe('2 ranks done');
    expect(await allreduces()).toMatchObject({ accelerated: 20 });
  });

  test('does not hide a PMPI tool, linked or preloaded', async () => {
    const tool = join(work.path, 'libprofiler.so');
    await build('profiler.c', '-shared', '-fPIC', '-o', tool);
    await build('behave.c', tool, '-o', 'profiled');
    for (const args of [['./profiled'], ['-x', `LD_PRELOAD=${tool}`, './behave']]) {
      expect((await run(args)).stdout).toContain('the tool saw 10');
      expect(await allreduces()).toMatchObject({ count: 20, accelerated: 20 });
    }
    const call = 'MPI_Init(0, 0); MPI_Pcontrol(3, "solve", 42, 2.5); return MPI_Finalize();';
    work.write('region.c', `#include <mpi.h>\nint main(void) { ${call} }\n`);
    await build('region.c', tool, '-o', 'region');
    expect((await run(['./region'])).stdout).toContain('the tool got solve 42 2.5');
    expect((await work.stats()).calls).toContainEqual(
      expect.objectContaining({ name: 'MPI_Pcontrol', count: 2 }),
    );
  });

  test('runs a program built with AddressSanitizer', async () => {
    work.write('sanitized.c', '#include <stdio.h>\nint main(void) { puts("clean"); }\n');
    await build('sanitized.c', '-fsanitize=address', '-Wl,--as-needed', '-o', 'sanitized');
    const { stdout } = await run(['./sanitized'], { env: { ASAN_OPTIONS: 'detect_leaks=0' } });
    expect(stdout).toBe('clean\nclean');
  });

  test.each([
    ['without the library', 'unset LD_PRELOAD', 10],
    ['with other kernels', 'export HPCR_SIMD=portable', 20],
    ['with another algorithm', 'export HPCR_COLL_ALLREDUCE_ALGORITHM=slices', 20],
  ])('leaves everything to the host when one rank runs %s', async (_, change, count) => {
    const script = work.write(
      'mixed.sh',
      `#!/bin/sh\nif [ "$PMI_RANK$OMPI_COMM_WORLD_RANK" = 1 ]; then ${change}; fi\nexec ./behave\n`,
    );
    const { stdout, stderr } = await run([script]);
    expect(stdout).toBe('2 ranks done');
    expect(stderr).toContain('nothing was accelerated');
    expect(await allreduces()).toMatchObject({
      count,
      accelerated: 0,
      paths: [{ name: 'ranks_differ' }],
    });
  });

  test.each([
    ['coll.priority=-1', 'disabled'],
    ['coll.allreduce.algorithm=host', 'disabled'],
    ['coll.allreduce.algorithm=whole', 'whole'],
    ['coll.allreduce.algorithm=slices', 'slices'],
  ])('--set %s takes the path %s', async (setting, path) => {
    await run(['--set', setting, '--set', 'simd=portable', './behave']);
    expect(await work.stats()).toMatchObject({
      simd: 'portable',
      calls: { 0: { paths: [{ name: path, count: 20 }] } },
    });
  });

  test('--plain runs without the library', async () => {
    expect((await run(['--plain', '--bind', 'core', './behave'])).stdout).toBe('2 ranks done');
    expect(await work.stats()).toMatchObject({ plain: true, calls: [] });
  });

  test('runs a program that is no MPI program', async () => {
    expect((await run(['echo', 'hi'])).stdout).toBe('hi\nhi');
    expect((await work.succeed(['stats'])).stdout).toContain('no rank called MPI_Init');
  });

  test('names a script whose interpreter is missing', async () => {
    const result = await work.hpcrun([
      'run',
      '--mpi',
      mpi,
      work.write('lost.sh', '#!/no/such/shell\n'),
    ]);
    expectRefusal(result, 125, /cannot start .*lost.sh.*interpreter/);
  });
});

describe('a program of one MPI under another', () => {
  const work = new Workspace('behave.c');
  beforeAll(() => work.succeed(['build', '--mpi', 'mpich', 'behave.c', '-o', 'behave']));

  test('is refused before the launch if it is a binary', async () => {
    const result = await work.hpcrun(['run', '--mpi', 'openmpi', './behave']);
    expectRefusal(result, 125, /linked to .*libmpi.*not the MPI that --mpi openmpi names/);
  });

  test('is stopped at MPI_Init if a script swaps in a library of the same name', async () => {
    const [, name, path] =
      /(libmpi(?:ch)?\.so\S*) => (\S+)/.exec((await work.exec('ldd', ['behave'])).stdout) ?? [];
    await work.exec('cp', [path, name]);
    const script = work.write(
      'swap.sh',
      `#!/bin/sh\nLD_LIBRARY_PATH=${dirname(path)} LD_PRELOAD=$LD_PRELOAD:$PWD/${name} exec ./behave\n`,
    );
    expectRefusal(
      await work.hpcrun(['run', '--mpi', 'mpich', '-n', '2', script]),
      125,
      /uses another MPI/,
    );
  });

  test('is stopped at MPI_Init if a script starts it', async () => {
    const script = work.write('wrap.sh', '#!/bin/sh\nexec ./behave\n');
    const result = await work.hpcrun(['run', '--mpi', 'openmpi', '-n', '2', script]);
    expectRefusal(result, 125, /uses another MPI.*--mpi/);
    expect(result.stdout).not.toContain('done');
  });
});

test('spawned processes run without the library, and their communicator goes to the host', async () => {
  const work = new Workspace('behave.c');
  const env = { OMPI_MCA_btl_tcp_if_include: 'lo' };
  await work.succeed(
    ['run', '--mpi', 'openmpi', '-n', '2', '--oversubscribe', 'behave.c', 'spawn'],
    { env },
  );
  const { paths } = (await work.stats()).calls[0];
  expect(paths).toContainEqual(expect.objectContaining({ name: 'other_job', count: 10 }));
});

test('spare cores are left for MPI_Comm_spawn', async () => {
  const { stdout } = await new Workspace().succeed([
    'run',
    '--mpi',
    'openmpi',
    '-n',
    '1',
    'printenv',
    'OMPI_UNIVERSE_SIZE',
  ]);
  expect(Number(stdout)).toBe(usableCpu().cores);
});

test('says so when the MPI is linked statically', async () => {
  const work = new Workspace();
  work.write(
    'own.c',
    'int PMPI_Init(void) { return 0; }\nint main(void) { return PMPI_Init(); }\n',
  );
  await work.succeed(['build', 'own.c', '-Wl,--as-needed', '-o', 'own']);
  expect((await work.succeed(['run', '-n', '1', './own'])).stderr).toContain('linked statically');
  expect((await work.stats()).plain).toBe(true);
});
