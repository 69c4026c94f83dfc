import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { runBuild } from '../../src/toolchain/job-build.ts';
import { isRunning, Workspace } from '../e2e/workspace.ts';
import { interruptible } from './interruptible.ts';

const { path } = new Workspace();

afterEach(() => void vi.unstubAllEnvs());

test('a build runs in its folder, with its variables and without input', async () => {
  const command = 'cat; pwd; echo "$EXTRA" >&2; echo third > /dev/stderr';
  expect(await runBuild(command, path, { EXTRA: 'a "b" $c' })).toEqual({
    ok: true,
    ending: 'exited with status 0',
    output: `${path}\na "b" $c\nthird`,
  });
});

test.each([
  ['echo why; exit 2', 'exited with status 2', /^why$/],
  ['false\necho went on', 'exited with status 1', /^$/],
  ['(exit 3) | cat', 'exited with status 3', /^$/],
  ['no-such-compiler', 'exited with status 127', /no-such-compiler/],
  ['echo "open', 'exited with status 2', /EOF/],
  ['kill -KILL $$', 'was killed by SIGKILL', /^$/],
])('%j fails', async (command, ending, output) => {
  expect(await runBuild(command, path, { LC_ALL: 'C' })).toEqual({
    ok: false,
    ending,
    output: expect.stringMatching(output),
  });
});

test('a folder that is not there fails the build', async () => {
  const { ok, ending } = await runBuild('true', join(path, 'gone'));
  expect([ok, ending]).toEqual([false, expect.stringMatching(/gone is no folder/)]);
});

test('only the end of the output is kept, as a terminal would show it', async () => {
  const lines = await runBuild("seq 200000; printf '1%%\\r\\033[1mdone\\033[0m\\r\\n'", path);
  expect(lines.output).toMatch(/^199962\n[^]*\n200000\ndone$/);
  expect((await runBuild('printf %01000000d 7', path)).output).toMatch(/^0{16383}7$/);
});

test('a child in the background neither holds the build up nor outlives it', async () => {
  const { ok, output } = await runBuild('sleep 600 & echo $!', path);
  expect([ok, output]).toEqual([true, expect.stringMatching(/^\d+$/)]);
  expect(isRunning(Number(output))).toBe(false);
});

test("a hook's repository is kept from the build", async () => {
  vi.stubEnv('GIT_INDEX_FILE', '.git/index');
  vi.stubEnv('GIT_SSH', 'kept');
  const { output } = await runBuild('echo "${GIT_INDEX_FILE-unset} $GIT_SSH"', path);
  expect(output).toBe('unset kept');
});

test('a build ends when hpcrun is killed', async () => {
  const workspace = new Workspace();
  const build = 'echo $$ > new; mv new pid; exec sleep 600';
  workspace.write('hpcrun.toml', `[[job]]\nname = "a"\nbuild = "${build}"\nrun = "true"`);
  const check = workspace.hpcrun(['check']);
  const file = join(workspace.path, 'pid');
  const pid = await vi.waitFor(() => Number(readFileSync(file, 'utf8')), 120_000);
  check.kill('SIGKILL');
  await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
});

test('Ctrl-C asks a build to end, kills what will not, and is passed on', async () => {
  const interrupt = interruptible();
  const fresh = await import('../../src/toolchain/job-build.ts');
  const stubborn = "(trap '' TERM; echo $BASHPID > new; mv new pid; exec sleep 600)";
  const build = fresh.runBuild(`trap ': > asked' TERM; ${stubborn} & wait`, path);
  const pid = await vi.waitFor(() => Number(readFileSync(join(path, 'pid'), 'utf8')), 60_000);
  const interruption = interrupt();
  await expect(build).rejects.toBe(interruption);
  expect([existsSync(join(path, 'asked')), isRunning(pid)]).toEqual([true, false]);
  await expect(fresh.runBuild(': > late', path)).rejects.toBe(interruption);
  expect(existsSync(join(path, 'late'))).toBe(false);
});
