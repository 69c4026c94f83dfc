import { execFile } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { readHistory } from '../../src/records/history.ts';
import { findRecord } from '../../src/records/read.ts';
import { newRunId, storeRecord } from '../../src/records/store.ts';
import { ROOT } from '../e2e/workspace.ts';
import { idOf, namesInStore, pathOf, put, released, useScratchStore } from './scratch-store.ts';
import { syntheticRun } from './synthetic.ts';

const scratch = useScratchStore();

test.each([
  ['a profile', syntheticRun(8, { label: 'two\nlines,\n}\n' })],
  ['a benchmark', released('bench')],
])('%s is stored as plain JSON, and comes back whole', (_, record) => {
  expect(storeRecord(record)).toEqual(record);
  expect(JSON.parse(readFileSync(`.hpcrun/runs/${record.id}.json`, 'utf8'))).toEqual(record);
  expect(findRecord(undefined)).toEqual(record);
  expect(namesInStore()).toEqual([`${record.id}.json`]);
});

test.each(['', '.tmp'])('an id that ID.json%s has taken is changed, and the file stays', (end) => {
  writeFileSync(pathOf(1) + end, 'first');
  const { id } = storeRecord({ ...released('run'), id: idOf(1) });
  expect(readFileSync(pathOf(1) + end, 'utf8')).toBe('first');
  expect(findRecord(id).id).toBe(id);
  expect(namesInStore()).toHaveLength(2);
});

test('processes that want the same ids at once lose no record', async () => {
  const contents = `import { storeRecord } from './src/records/store.ts';
    const record = ${JSON.stringify(released('run'))};
    process.stdin.on('data', () => {
      for (let at = 0; at < 200; at++)
        storeRecord({ ...record, id: '20260101-' + at, label: process.pid + '/' + at });
    });
    console.log('ready');`;
  const outfile = join(scratch.work.path, 'writer.cjs');
  const stdin = { contents, resolveDir: ROOT };
  await build({ stdin, outfile, bundle: true, platform: 'node', logLevel: 'error' });
  const writers = [1, 2, 3].map(() => promisify(execFile)(process.execPath, [outfile]));
  await Promise.all(
    writers.map(({ child }) => new Promise((ready) => child.stdout?.once('data', ready))),
  );
  for (const { child } of writers) child.stdin?.end('go');
  await Promise.all(writers);
  const labels = readHistory({ most: Infinity }).runs.map(({ label }) => label);
  expect(new Set(labels).size).toBe(600);
  expect(namesInStore()).toHaveLength(600);
});

test('the ids of one process sort in the order of their making', () => {
  const ids = Array.from({ length: 50 }, newRunId);
  expect(ids.toSorted()).toEqual(ids);
});

test('runs in the spare folder are listed among the others', () => {
  put(1);
  const kept = readFileSync(pathOf(1));
  rmSync('.hpcrun', { recursive: true });
  writeFileSync('.hpcrun', '');
  storeRecord({ ...released('run'), id: idOf(2) });
  expect(scratch.messages).toEqual([expect.stringMatching(/so the run is stored in .*state/)]);
  rmSync('.hpcrun');
  storeRecord(JSON.parse(kept.toString()));
  expect(readHistory({ most: 5 }).runs.map(({ id }) => id)).toEqual([idOf(2), idOf(1)]);
});
