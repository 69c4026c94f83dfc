import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN, osu } from '../records/import/logs.ts';
import { syntheticRun } from '../records/synthetic.ts';
import { expectRefusal, ROOT, Workspace } from './workspace.ts';

test('an imported file is stored, shown and compared', async () => {
  const work = new Workspace();
  const before = work.write('before.txt', osu(['8 2.00']));
  const { stdout } = await work.succeed([
    'import',
    before,
    '--ranks',
    '4',
    '--label',
    'base',
    '--json',
  ]);
  const record = JSON.parse(stdout);
  expect(record).toMatchObject({ label: 'base', ranks: 4, results: [{ bytes: 8, time_us: 2 }] });
  expect(await work.stats('base')).toEqual(record);
  const slower = await work.hpcrun(['compare', 'base', work.write('after.txt', osu(['8 4.00']))]);
  expect(slower.stdout).toMatch(/allreduce +8 B +2\.00 +4\.00 +\+100% +slower\n[^]*^regression: /m);
  expect(slower.exitCode).toBe(1);
  const allowed = await work.succeed([
    'compare',
    'base',
    'after.txt',
    '--threshold',
    '120%',
    '--json',
  ]);
  expect(JSON.parse(allowed.stdout).verdict).toBe('pass');
});

test('several files are stored together or not at all', async () => {
  const work = new Workspace();
  const good = [work.write('a.txt', CLEAN.imb), work.write('b.txt', CLEAN.nccl)];
  const refused = await work.hpcrun(['import', ...good, work.write('c.txt', 'hello\n')]);
  expectRefusal(refused, 2, /c\.txt is not the output[^]*nothing was stored/);
  expect(existsSync(join(work.path, '.hpcrun'))).toBe(false);
  const { records, results } = JSON.parse(
    (await work.succeed(['import', ...good, '--json'])).stdout,
  );
  expect(records.map(({ source }) => source.tool)).toEqual(['IMB', 'nccl-tests']);
  expect(results).toHaveLength(6);
});

test('a released import record is still shown', async () => {
  const { stdout } = await new Workspace().succeed([
    'stats',
    join(ROOT, 'test/fixtures/format-1-import.json'),
  ]);
  expect(stdout).toMatch(
    /allgather \(float\) on 4 ranks\n.*\n *4 KiB +12\.5 +12\.0 +0\.328 +0\.246\n/,
  );
  expect(stdout).toContain('Left out for wrong results: line 11.');
});

test.each([
  [
    'has a wrong result',
    osu(['8 2.00']),
    osu(['8 2.00 Pass', '16 2.00 Fail'], undefined, 'Size,Avg Latency(us),Validation'),
  ],
  [
    'failed: rank 1 died',
    JSON.stringify(syntheticRun(2)),
    JSON.stringify(syntheticRun(2, { exit_code: 139, failure: 'rank 1 died' })),
  ],
])('compare exits with 1 if B %s', async (why, good, bad) => {
  const work = new Workspace();
  const result = await work.hpcrun(['compare', work.write('a', good), work.write('b', bad)]);
  expect(result.exitCode).toBe(1);
  expect(result.stdout).toContain(`inconclusive: B ${why}`);
  expect(result.stderr).toContain(`the exit status is 1, because B ${why}`);
});
