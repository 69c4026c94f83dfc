import { expect, test } from 'vitest';
import { Project, printing } from './project.ts';
import { expectRefusal } from './workspace.ts';

const job = (name: string, run: string[], more = '') =>
  `name = "${name}"\nrun = ${JSON.stringify(run)}\nranks = 2\n${more}`;

test('a job that fails is never a pass, and the others go on', async () => {
  const work = new Project('behave.c');
  work.write('silent', 'no number\n');
  work.write('zero', 'value 0.000\n');
  work.write('broken.c', 'int main( {\n');
  work.jobs(
    job('crashes', ['behave.c', 'signal', '11']),
    printing('silent'),
    printing('zero'),
    job('unbuilt', ['./none'], 'build = "echo missing header; exit 3"'),
    job('uncompiled', ['broken.c']),
    job('absent', ['./none']),
    job('hangs', ['sleep', '100'], 'timeout = "500ms"'),
    job('fine', ['behave.c', 'large']),
  );
  const { rows, failures, verdict, exitCode } = await work.result(
    '--mpi',
    'openmpi',
    '--budget',
    '1ms',
  );
  expect(Object.fromEntries(failures.map((one) => [one.job, one.kind]))).toEqual({
    crashes: 'crash',
    silent: 'no_metric',
    zero: 'no_metric',
    unbuilt: 'build',
    uncompiled: 'build',
    absent: 'refusal',
    hangs: 'timeout',
  });
  expect(failures[0].message).toMatch(/rank 1.*SIGSEGV/);
  expect(failures[3]).toMatchObject({ output: expect.stringContaining('missing header') });
  expect(rows.map((row) => row.verdict)).toEqual([
    'regression',
    ...Array(6).fill('inconclusive'),
    null,
  ]);
  expect(rows.at(-1)).toMatchObject({ quantity: 'time', unit: 's' });
  expect(rows.at(-1).value).toBeGreaterThan(0);
  expect([verdict, exitCode]).toEqual(['regression', 1]);
  expect((await work.check(['silent'])).exitCode).toBe(2);
});

test.each([
  [['--against', 'HEAD', '--save', 'b.json'], /cannot be used with/],
  [['--against', ''], /--against is empty/],
  [['--fail-on-inconclusive'], /needs a comparison/],
  [['--budget', 'soon'], /--budget: 'soon' is not a time/],
  [['--threshold', '0.1'], /takes a percentage/],
])('check %j is refused', async (args, message) => {
  expectRefusal(await new Project().check(args), 2, message);
});

test('a threshold that no fall could pass is refused', async () => {
  const work = new Project();
  work.jobs(printing('rate', 'better = "higher"'));
  expectRefusal(
    await work.check(['--threshold', '100%']),
    2,
    /:1: rate's metric cannot fall by 100%/,
  );
});
