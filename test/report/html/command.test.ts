import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkDestination, writePage } from '../../../src/report/html/destination.ts';
import { selectRecords } from '../../../src/report/html/selection.ts';
import { expectRefusal, HPCRUN, ROOT, Workspace } from '../../e2e/workspace.ts';
import { bench, dated, imported, released } from './samples.ts';

function storing(...records) {
  const work = new Workspace();
  mkdirSync(join(work.path, '.hpcrun/runs'), { recursive: true });
  for (const record of records)
    work.write(`.hpcrun/runs/${record.id}.json`, JSON.stringify(record));
  return work;
}

test('without a name it shows the latest run, and the trends of the stored ones', async () => {
  const work = storing(
    dated(bench([8, 64]), 1, 'abc'),
    dated(bench([8, 64]), 2, 'def'),
    dated(released('run'), 3, 'def'),
  );
  work.write('.hpcrun/runs/20260104-120000-000-abcd.json', '{"format": 1, "id');
  const { stdout, stderr } = await work.succeed(['report', '-o', '-']);
  expect(stdout).toContain('<h1>pi.c on 2 ranks</h1>');
  expect(stdout).toContain('<figcaption>allreduce (float sum) on 2 ranks</figcaption>');
  expect(stderr).toContain('20260104-120000-000-abcd.json');
});

test("a benchmark's output is read directly, with --ranks", async () => {
  const work = new Workspace();
  const osu = '# OSU MPI Allreduce Latency Test v7.5\n# Size  Avg Latency(us)\n4  1.5\n1000  2\n';
  await work.succeed(['report', work.write('osu.txt', osu), '--ranks', '4', '-o', 'out.html']);
  expect(readFileSync(join(work.path, 'out.html'), 'utf8')).toContain(
    '<title>osu.txt, 4 ranks, 1000 B: 0.750 GB/s</title>',
  );
});

test('a write that stops half-way leaves the earlier report, and nothing else', async () => {
  const work = storing(released('bench'));
  work.write('out.html', 'earlier');
  const result = await work.exec('sh', ['-c', 'ulimit -f 4; exec "$0" report -o out.html', HPCRUN]);
  expectRefusal(result, 2, /cannot write the report to out\.html: .*ulimit -f/);
  expect(readFileSync(join(work.path, 'out.html'), 'utf8')).toBe('earlier');
  expect(readdirSync(work.path).toSorted()).toEqual(['.hpcrun', 'out.html']);
});

test('only an earlier page is replaced', async () => {
  const record = released('run');
  const work = storing(record);
  const at = (name: string) => join(work.path, name);
  symlinkSync(`.hpcrun/runs/${record.id}.json`, at('stored.html'));
  symlinkSync(work.write('page.html', 'earlier'), at('link.html'));
  await work.exec('mkfifo', ['pipe']);
  expect(() => checkDestination(at('stored.html'), [])).toThrow('a file that is not HTML');
  expect(() => checkDestination(at('link.html'), [at('page.html')])).toThrow('one of the inputs');
  expect(() => checkDestination(work.path, [])).toThrow('it is a directory');
  expect(() => checkDestination(at('pipe'), [])).toThrow('no ordinary file');
  expect(() => writePage(at('no/out.html'), 'new')).toThrow('its folder does not exist');
  checkDestination(at('link.html'), []);
  writePage(at('link.html'), 'new');
  expect(readFileSync(at('page.html'), 'utf8')).toBe('new');
});

test('too many runs or rows are refused', () => {
  const work = new Workspace();
  const many = [...Array(10_001).keys()];
  expect(() => selectRecords(many.slice(0, 27).map(String), {})).toThrow('up to 26 runs, not 27');
  const file = join(work.path, work.write('long.json', JSON.stringify(imported(many))));
  expect(() => selectRecords([file], {})).toThrow('up to 10000 benchmark rows');
});

test('a launch does not load the charts', () => {
  const bundle = (name: string) => readFileSync(join(ROOT, 'dist', name), 'utf8');
  expect(bundle('html.js')).toContain('http://www.w3.org/2000/svg');
  expect(bundle('main.js')).not.toContain('http://www.w3.org/2000/svg');
});
