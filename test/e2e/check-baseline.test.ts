import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Project, printing, verdictsIn } from './project.ts';
import { expectRefusal } from './workspace.ts';

const BRIEFLY = ['--budget', '1ms'];

describe('a baseline of programs', () => {
  const work = new Project();
  let saved = '';
  const restore = () => {
    work.jobs(printing('first'), printing('second'));
    for (const name of ['first', 'second']) work.write(name, 'value 100\n');
    work.write('base.json', saved);
  };
  beforeAll(async () => {
    restore();
    await work.check(['--save', 'base.json', ...BRIEFLY], { reject: true });
    saved = work.read('base.json');
  });

  test('catches a regression, and says which jobs have come and gone', async () => {
    restore();
    work.jobs(printing('first'), printing('third'));
    for (const name of ['first', 'third']) work.write(name, 'value 125\n');
    const result = await work.result('--baseline', 'base.json', '--budget', '10m');
    expect(verdictsIn(result)).toEqual({ first: 'regression', third: 'inconclusive' });
    expect(result.rows[1].reason).toContain('not in the baseline; add it with --save');
    expect(result.notes).toEqual([expect.stringMatching(/no longer does \(second\)/)]);
    expect(result.exitCode).toBe(1);
    expect(work.read('base.json')).toBe(saved);
  });

  test('passes unchanged values', async () => {
    restore();
    const { stdout, exitCode } = await work.check(['first', '--baseline', 'base.json']);
    expect(stdout).toMatch(/^pass: /m);
    expect(exitCode).toBe(0);
  });

  test.each([
    ['cpu', /the CPU: '.*' now, and 'other' in the baseline/],
    ['mpi', /the MPI: 'MPICH .*' now, and 'other' in the baseline/],
  ])('with another %s is inconclusive, and says why', async (key, reason) => {
    restore();
    const baseline = JSON.parse(saved);
    baseline.jobs[0].conditions[key] = 'other';
    work.write('base.json', JSON.stringify(baseline));
    const result = await work.result('first', '--baseline', 'base.json', ...BRIEFLY);
    expect(result).toMatchObject({ verdict: 'inconclusive', exitCode: 0 });
    expect(result.rows[0].reason).toMatch(reason);
  });

  test('keeps the other jobs when one is saved again', async () => {
    restore();
    work.write('first', 'value 7\n');
    await work.result('first', '--save', 'base.json', ...BRIEFLY);
    const { jobs } = JSON.parse(work.read('base.json'));
    expect(jobs.map(({ rows }) => rows[0].samples)).toEqual([
      [7, 7, 7, 7, 7],
      [100, 100, 100, 100, 100],
    ]);
  });

  test('survives a failed job and Ctrl-C', async () => {
    restore();
    work.write('first', 'nothing\n');
    expect((await work.check(['first', '--save', 'base.json'])).stdout).toContain(
      'Nothing was saved',
    );
    work.jobs('name = "first"\nrun = ["sh", "-c", "echo > started; exec sleep 100"]\nranks = 1');
    const running = work.check(['--save', 'base.json']);
    await vi.waitFor(() => work.read('started'), { timeout: 60_000 });
    running.kill('SIGINT');
    expect((await running).exitCode).toBe(130);
    expect(work.read('base.json')).toBe(saved);
  });

  test('that is missing is refused', async () => {
    restore();
    expectRefusal(await work.check(['--baseline', 'none.json']), 2, /none\.json[^]*--save/);
  });
});

test("a time with the launcher's is not compared with one without", async () => {
  const work = new Project();
  work.jobs('name = "app"\nrun = ["true"]\nranks = 1');
  await work.result('--save', 'base.json', '--plain', ...BRIEFLY);
  work.write(
    'app.c',
    '#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n',
  );
  work.jobs('name = "app"\nrun = ["app.c"]\nranks = 1');
  const { rows } = await work.result('--baseline', 'base.json', ...BRIEFLY);
  expect(rows[0].reason).toContain("what is measured: 'time' now");
});

describe('a benchmark', () => {
  const work = new Project('corrupter.c');
  const sizes = (list: string) =>
    work.jobs(`name = "small"\nbench = "allreduce"\nsizes = "${list}"\nranks = 2`);

  test("is saved as its ratio and the host's time, and sizes may come and go", async () => {
    sizes('8,64');
    await work.result('--save', 'base.json', ...BRIEFLY);
    sizes('8,4K');
    const { rows, notes } = await work.result('--baseline', 'base.json', ...BRIEFLY);
    expect(rows.map(({ name, base }) => [name, base > 0])).toEqual([
      ['small: allreduce 8 B, ratio', true],
      ['small: allreduce 8 B, host', true],
      ['small: allreduce 4 KiB, ratio', false],
      ['small: allreduce 4 KiB, host', false],
    ]);
    expect(rows[2].reason).toContain('not in the baseline');
    expect(notes).toEqual([expect.stringContaining('small: allreduce 64 B, ratio')]);
  });

  test('with a wrong result is exit 1', async () => {
    sizes('4K');
    const library = join(work.path, 'corrupter.so');
    await work.succeed([
      'build',
      '--mpi',
      'mpich',
      'corrupter.c',
      '-shared',
      '-fPIC',
      '-o',
      library,
    ]);
    expect(await work.result('-x', `LD_PRELOAD=${library}`)).toMatchObject({
      exitCode: 1,
      verdict: 'regression',
      failures: [{ kind: 'wrong_result' }],
    });
  });

  test('with bad sizes is refused with its line', async () => {
    sizes('7');
    expectRefusal(await work.check([]), 2, /hpcrun\.toml:1: sizes: 7 is not a multiple of 4/);
  });
});
