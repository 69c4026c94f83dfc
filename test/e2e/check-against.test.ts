import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Project, printing, verdictsIn } from './project.ts';
import { expectRefusal, isRunning } from './workspace.ts';

test('each side builds and runs its own files, and the working tree stays as it was', async () => {
  const work = new Project();
  work.jobs(
    printing('slower', 'build = "cp slower.in slower"'),
    printing('rate', 'better = "higher"'),
    printing('tolerant', 'threshold = "50%"'),
  );
  work.write('.gitignore', '/slower\n');
  const values = (value: number) => {
    for (const name of ['slower.in', 'rate', 'tolerant']) work.write(name, `value ${value}\n`);
  };
  values(100);
  await work.commit();
  values(125);
  const state = async () => [
    (await work.git('--no-optional-locks', 'status', '--porcelain')).stdout,
    readdirSync(join(work.path, '.git'), { recursive: true }),
  ];
  const before = await state();

  const result = await work.result('--against', 'HEAD', '--budget', '10m', '--junit', '/dev/null');
  expect(verdictsIn(result)).toEqual({
    slower: 'regression',
    rate: 'improvement',
    tolerant: 'pass',
  });
  expect(result).toMatchObject({ verdict: 'regression', exitCode: 1, git: { dirty: true } });
  expect(result.rows[0]).toMatchObject({
    base: 100,
    value: 125,
    low: 0.25,
    high: 0.25,
    bound: 0.1,
  });
  expect(await state()).toEqual(before);
});

test('a new job is inconclusive, which fails only with the flag', async () => {
  const work = new Project();
  work.write('README', 'no jobs yet\n');
  await work.commit();
  work.jobs(printing('new'));
  work.write('new', 'value 1\n');
  const args = ['--against', 'HEAD', '--budget', '1ms'];
  const result = await work.result(...args);
  expect(result).toMatchObject({ verdict: 'inconclusive', exitCode: 0, failures: [] });
  expect(result.rows).toMatchObject([
    { value: 1, reason: expect.stringContaining('is not in HEAD') },
  ]);
  expect((await work.check([...args, '--fail-on-inconclusive'])).exitCode).toBe(1);
});

test('a build that fails in the base is exit 2, with its output', async () => {
  const work = new Project();
  work.jobs(printing('app', 'build = "cp ignored app"'));
  work.write('.gitignore', 'ignored\napp\n');
  work.write('ignored', 'value 1\n');
  await work.commit();
  const result = await work.result('--against', 'HEAD', '--budget', '1ms');
  expect(result).toMatchObject({ verdict: 'inconclusive', exitCode: 2 });
  expect(result.failures).toMatchObject([
    { side: 'base', kind: 'build', output: expect.stringContaining('ignored') },
  ]);
});

test('a program is never compared with itself', async () => {
  const [work, outside] = [new Project(), new Project()];
  const installed = join(outside.path, 'app');
  work.jobs(
    `name = "installed"\nbuild = "cp app ${installed}"\nrun = ["${installed}"]\nranks = 1\nmetric = '(\\d)'`,
    `name = "absolute"\nrun = ["${work.path}/app"]\nranks = 1\nmetric = '(\\d)'`,
  );
  work.write('app', '#!/bin/sh\necho 1\n');
  await work.commit();
  work.write('app', '#!/bin/sh\necho 2\n');
  const { failures, exitCode } = await work.result('--against', 'HEAD', '--budget', '1ms');
  expect(failures.map(({ message }) => message)).toEqual([
    expect.stringContaining('a later build has replaced'),
    expect.stringContaining("both sides would use the working tree's"),
  ]);
  expect(exitCode).toBe(2);
});

test("a program on the PATH is the base's own, and one inside a shell line is refused", async () => {
  const work = new Project();
  const job = (name: string, run: string[]) =>
    `name = "${name}"\nrun = ${JSON.stringify(run)}\nranks = 1\nmetric = '(\\d)'`;
  work.jobs(job('path', ['app']), job('shell', ['sh', '-c', `A=1 ${work.path}/bin/app`]));
  mkdirSync(join(work.path, 'bin'));
  work.write('bin/app', '#!/bin/sh\necho 1\n');
  await work.commit();
  work.write('bin/app', '#!/bin/sh\necho 3\n');
  const env = { PATH: `${work.path}/bin:${process.env.PATH}` };
  const { stdout } = await work.check(['--against', 'HEAD', '--budget', '1ms', '--json'], { env });
  expect(JSON.parse(stdout)).toMatchObject({
    rows: [{ base: 1, value: 3 }, { verdict: 'inconclusive' }],
    failures: [{ job: 'shell', kind: 'refusal' }],
  });
});

test('an unknown ref is refused before anything is built', async () => {
  const work = new Project();
  work.jobs(printing('app', 'build = "touch built"'));
  await work.commit();
  expectRefusal(await work.check(['--against', 'nowhere']), 2, /nowhere/);
  expect(readdirSync(work.path)).not.toContain('built');
});

test('Ctrl-C leaves no checkout and no process, also from a folder below the project', async () => {
  const [work, outside] = [new Project(), new Project()];
  work.jobs('name = "app"\nrun = ["./app"]\nranks = 1\nmetric = "(1)"');
  work.write('app', `#!/bin/sh\necho $$ "$PWD" > ${outside.path}/seen\nexec sleep 100\n`);
  await work.commit();
  work.write('app', '#!/bin/sh\necho 1\n');
  mkdirSync(join(work.path, 'below'));
  const running = work.check(['--against', 'HEAD'], { cwd: join(work.path, 'below') });
  await vi.waitFor(() => expect(outside.read('seen')).toMatch(/\n/), { timeout: 60_000 });
  const [pid, checkout] = outside.read('seen').trim().split(' ');
  expect(readdirSync(checkout)).toContain('app');
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
  expect(isRunning(Number(pid))).toBe(false);
  expect(() => readdirSync(checkout)).toThrow('ENOENT');
});
