import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectRefusal, HPCRUN, ROOT, Workspace } from '../e2e/workspace.ts';
import { syntheticRun } from '../records/synthetic.ts';

const BENCH = join(ROOT, 'test/fixtures/format-1-bench.json');
const RECORD = syntheticRun(500);
const work = new Workspace();
const run = work.write('run.json', JSON.stringify(RECORD));
const osu = work.write(
  'osu.txt',
  '# OSU MPI Allreduce Latency Test v7.3\n# Size       Avg Latency(us)\n8   1.50\n',
);

const stats = async (...args) => (await work.succeed(['stats', ...args])).stdout;
const inShell = (line: string) => work.exec('sh', ['-c', line, HPCRUN]);

test('large JSON reaches a slow reader whole', async () => {
  const { stdout } = await inShell('"$0" stats run.json --json | (sleep 0.3; cat)');
  expect(JSON.parse(stdout)).toEqual(RECORD);
});

test('a reader may leave early, but a full disk is an error', async () => {
  expect(await inShell('"$0" stats run.json --json | head -1')).toMatchObject({
    stdout: '{',
    stderr: '',
  });
  expectRefusal(await inShell('"$0" stats run.json > /dev/full'), 2, /cannot write the output/);
});

test('every kind of record comes as CSV or Markdown', async () => {
  expect(await stats(run, '--csv', '--show', 'Traffic', '--rank', '0')).toMatch(
    /^from_rank,from_host,to_rank,to_host,messages,bytes\n0,node0,1,node0,1000,65536000\n/,
  );
  expect(await stats(BENCH, '--csv')).toMatch(/^name,ranks,bytes,time_us,.*\nallreduce,2,8,/);
  expect(await stats(BENCH, '--markdown')).toMatch(/^\| allreduce \| 8 B \|[^]*\nGeometric mean/m);
  expect(await stats(osu, '--ranks', '4', '--markdown')).toMatch(/^\| allreduce \|.*\| 4 \| 8 \|/m);
});

test.each([
  [[run, '--ranks', '3'], /use --rank 3/],
  [[osu, '--rank', '4'], /use --ranks 4/],
  [[run, '--show', 'trafic'], /Did you mean 'traffic'/],
  [[run, '--show', 'ranks', '--show', 'sizes', '--csv'], /one table/],
  [[run, '--show', 'sizes', '--rank', '1'], /all ranks together/],
])('%j is refused', async (args, message) => {
  expectRefusal(await work.hpcrun(['stats', ...args]), 2, message);
});
