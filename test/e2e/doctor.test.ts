import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HPCRUN, Workspace } from './workspace.ts';

async function examine(work: Workspace, command: string[], options = {}) {
  const { stdout, exitCode } = await work.exec(
    command[0],
    [...command.slice(1), '--json'],
    options,
  );
  const { ok, checks } = JSON.parse(stdout);
  return { ok, exitCode, named: (name: string) => checks.filter((check) => check.name === name) };
}

test('a healthy machine passes, with a real job on each MPI', async () => {
  const { ok, exitCode, named } = await examine(new Workspace(), [HPCRUN, 'doctor']);
  expect({ ok, exitCode }).toEqual({ ok: true, exitCode: 0 });
  for (const mpi of [/^Open MPI \d.*accelerated/, /^MPICH \d.*accelerated/])
    expect(named('smoke test')).toContainEqual({
      name: 'smoke test',
      status: 'ok',
      detail: expect.stringMatching(mpi),
    });
  for (const name of ['C compiler', 'CPU', 'CUDA', '/dev/shm', 'single copy', 'PATH'])
    expect(named(name)).toHaveLength(1);
});

test('another hpcrun and denied single copy are warnings, with their fixes', async () => {
  const work = new Workspace('no_single_copy.c');
  work.write('hpcrun', '#!/bin/sh\n');
  await work.exec('cc', ['no_single_copy.c', '-o', 'deny']);
  const { ok, named } = await examine(work, ['./deny', HPCRUN, 'doctor', '--mpi', 'openmpi'], {
    env: { PATH: `${work.path}:${process.env.PATH}` },
  });
  expect(ok).toBe(true);
  expect(named('PATH')).toMatchObject([
    { status: 'warning', fix: expect.stringContaining('hpcr') },
  ]);
  expect(named('single copy')).toMatchObject([
    { status: 'warning', fix: expect.stringContaining('SYS_PTRACE') },
  ]);
});

test('a launcher that starts singletons fails the smoke test', async () => {
  const work = new Workspace();
  const { stdout } = await work.succeed(['run', '--mpi', 'mpich', '--dry-run', 'true']);
  const mpicc = /\S*mpiexec\S*/.exec(stdout)?.[0].replace('mpiexec', 'mpicc');
  work.write('mpicc', `#!/bin/sh\nexec ${mpicc} "$@"\n`);
  work.write(
    'mpiexec',
    '#!/bin/sh\nuntil [ "$1" = -n ]; do shift; done\nshift 2\nPMI_RANK=0 "$@" & PMI_RANK=1 "$@"\nwait\n',
  );
  const { exitCode, named } = await examine(work, [HPCRUN, 'doctor', '--mpi', work.path]);
  expect(exitCode).toBe(1);
  expect(named('smoke test')).toMatchObject([
    {
      status: 'failure',
      detail: expect.stringContaining('2 singletons'),
      fix: expect.stringContaining('--mpi'),
    },
  ]);
});

test('a bare machine fails, with the lines that would install what it lacks', async () => {
  const work = new Workspace();
  const env = { PATH: work.path, HOME: work.path, HPCR_CACHE_DIR: join(work.path, 'cache') };
  const { stdout, exitCode } = await work.exec(process.execPath, [HPCRUN, 'doctor'], {
    env,
    extendEnv: false,
  });
  expect(stdout).toMatch(
    /^failure +MPI +no usable installation\n +Fix: [^]*install .*openmpi[^]*^failure +C compiler/m,
  );
  expect(exitCode).toBe(1);
});

test('a broken hpcrun.toml is a finding', async () => {
  const work = new Workspace();
  work.write('hpcrun.toml', 'smid = "auto"\n');
  const { exitCode, named } = await examine(work, [HPCRUN, 'doctor']);
  expect(exitCode).toBe(1);
  expect(named('settings')[0].detail).toMatch(/hpcrun.toml:1.*simd/);
});
