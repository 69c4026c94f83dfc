import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printing, Project } from './project.ts';
import { expectRefusal, ROOT } from './workspace.ts';

test('a destination is refused before anything is built or launched', async () => {
  const work = new Project();
  work.jobs(printing('a', 'build = "touch built"'));
  expectRefusal(await work.check(['--junit', '.']), 2, /cannot write the JUnit report to \./);
  expect(existsSync(join(work.path, 'built'))).toBe(false);
});

test("the CI example's job is measured, and a crash beside it is in every output", async () => {
  const work = new Project();
  cpSync(join(ROOT, 'examples/ci'), work.path, { recursive: true });
  const example = work.read('hpcrun.toml').replace('mpicc', '$MPICC');
  work.write('crash', '#!/bin/sh\necho "::error::<last words>"\nkill -SEGV $$\n');
  work.write('hpcrun.toml', `${example}\n[[job]]\nname = "broken"\nrun = ["./crash"]\nranks = 1\n`);
  const mpicc = await work.exec('sh', [join(ROOT, 'scripts/setup.sh'), 'mpicc', 'mpich']);
  const { stdout, exitCode } = await work.check(
    '--budget 1s --timeout 60s --csv --summary s.md --junit j.xml --benchmark-json b.json'.split(
      ' ',
    ),
    { env: { MPICC: mpicc.stdout, GITHUB_STEP_SUMMARY: join(work.path, 'step') } },
  );
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^broken,.*,regression,.*,crash$/m);
  expect(work.read('s.md')).toMatch(/^### hpcrun check: regression\n\nbroken crashed/);
  expect(work.read('step')).toBe(work.read('s.md'));
  expect(work.read('j.xml')).toMatch(/<error type="crash"[^<]*::error::&lt;last words&gt;/);
  expect(JSON.parse(work.read('b.json'))).toMatchObject([{ name: 'heat (inverse)' }]);
});
