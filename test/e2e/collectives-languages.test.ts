import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { IS_ROOT, MPIS, servedIn, Workspace } from './workspace.ts';

const PYTHON = '/usr/bin/python3';
const FUNCTIONS =
  'Barrier Bcast Reduce Allreduce Gather Scatter Allgather Allgatherv Alltoall Reduce_scatter_block';
const work = new Workspace('collectives.cpp', 'collectives.F90', 'collectives.py');

async function expectAllAccelerated(mpi: string, command: string[], env = {}) {
  const { stdout } = await work.succeed(['run', '--mpi', mpi, '-n', '2', ...command], { env });
  expect(stdout).toBe('done');
  expect(servedIn(await work.stats())).toMatchObject(
    FUNCTIONS.split(' ').map((name) => ({ name: `MPI_${name}`, count: 2, accelerated: 2 })),
  );
}

describe.each(MPIS)('the ten collectives on %s', (mpi) => {
  test('from C++', () => expectAllAccelerated(mpi, ['collectives.cpp']));

  test.each([
    ['mpif.h', 1],
    ['use mpi', 2],
    ['use mpi_f08', 3],
  ])('from Fortran with %s', (_, binding) =>
    expectAllAccelerated(mpi, ['collectives.F90'], {
      FFLAGS: `-DBINDING=${binding} -fallow-argument-mismatch`,
    }),
  );
});

const vendor = await execa(
  PYTHON,
  [
    '-c',
    'import mpi4py; mpi4py.rc.initialize = False; from mpi4py import MPI; print(MPI.get_vendor()[0])',
  ],
  { reject: false },
);
// As root, CI must have it.
const obstacle =
  vendor.failed && !(IS_ROOT && process.env.CI) ? ` (skipped: ${PYTHON} needs mpi4py)` : '';

test.skipIf(obstacle)(`the ten collectives from mpi4py${obstacle}`, () =>
  expectAllAccelerated(vendor.stdout === 'MPICH' ? 'mpich' : 'openmpi', [PYTHON, 'collectives.py']),
);
