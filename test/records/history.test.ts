import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { Chalk } from 'chalk';
import { describe, expect, test } from 'vitest';
import { readHistory } from '../../src/records/history.ts';
import { layOut } from '../../src/records/layout.ts';
import { entriesOf } from '../../src/records/listing.ts';
import { peek } from '../../src/records/peek.ts';
import { findRecord, recentRecords } from '../../src/records/read.ts';
import { storedFiles } from '../../src/records/store.ts';
import { historySheet, renderHistory } from '../../src/report/history.ts';
import { toCsv } from '../../src/report/sheet.ts';
import { expectRefusal } from '../e2e/workspace.ts';
import { idOf, pathOf, put, released, useScratchStore } from './scratch-store.ts';
import { syntheticRun } from './synthetic.ts';

const scratch = useScratchStore();
const profile = syntheticRun(64, { partial: true, exit_code: 124 });
const imported = {
  ...released('bench'),
  kind: 'import',
  ranks: null,
  source: { path: 'osu.txt', tool: 'osu', version: null },
  results: Array.from({ length: 100 }, (_, bytes) => ({
    name: 'allreduce',
    bytes,
    time_us: 1,
    ...Object.fromEntries(
      ['ranks', 'variant', 'algbw_gbps', 'busbw_gbps'].map((key) => [key, null]),
    ),
    samples_us: [1],
  })),
};
const runsOf = (query = {}) => readHistory({ most: Infinity, ...query }).runs;
const idsOf = (query = {}) => runsOf(query).map(({ id }) => id);

test.each([
  ['a profile', profile, { subject: './solver --steps 1000', partial: true, exit_code: 124 }],
  ['a long command', syntheticRun(500, { command: ['x'.repeat(20_000)] }), { ranks: 500 }],
  [
    'a benchmark',
    { ...released('bench'), collectives: ['bcast'], padding: 'x'.repeat(5000) },
    { subject: 'bcast (float)' },
  ],
  ['an import', imported, { subject: 'osu.txt', exit_code: null, wall_seconds: null }],
])('%s is listed from its first line as from any other layout', (_, record, expected) => {
  const pretty = JSON.stringify(record, null, 2);
  const windows = `\ufeff${layOut(record).replaceAll('\n', '\r\n')}`;
  const layouts = [layOut(record), layOut(record).trim(), JSON.stringify(record), pretty, windows];
  [...layouts, Buffer.from(windows, 'utf16le')].forEach((text, at) => put(at + 1, text));
  expect(peek(pathOf(1))?.json).toHaveProperty('kind', record.kind);
  expect(peek(pathOf(1))?.json).not.toHaveProperty('hpcrun');
  const runs = runsOf().map((run) => ({ ...run, id: '' }));
  expect(runs[0]).toMatchObject(expected);
  expect(runs).toEqual(Array(6).fill(runs[0]));
});

test('a record that is cut off anywhere is not listed', () => {
  const text = layOut(profile);
  const head = text.indexOf('\n');
  const ends = [1, head - 1, head, head + 1, 4096, text.lastIndexOf('}', 9000) + 1];
  [...ends, text.length - 3, text.length - 2].forEach((end, at) => put(at + 1, text.slice(0, end)));
  expect(readHistory({ most: 1 })).toMatchObject({ runs: [], skipped: { length: 8 } });
});

test.each([
  ['empty', () => put(2, ''), /it is empty/],
  ['cut off', () => put(2, layOut(profile).slice(0, -9)), /it is cut off/],
  ['garbage', () => put(2, Buffer.from([0x80, 10, 0, 27])), /not a readable run record[^\n]*$/],
  ['long garbage', () => put(2, 'text\n'.repeat(2000)), /it is no JSON object/],
  ['other JSON', () => put(2, 'null'), /not a run record/],
  ['of a wrong type', () => put(2, { ...profile, ranks: '2' }), /ranks: .*expected number/],
  ['a directory', () => mkdirSync(pathOf(2)), /not a regular file/],
  ['a pipe', () => execFileSync('mkfifo', [pathOf(2)]), /not a regular file/],
  ['a dangling link', () => symlinkSync('nowhere', pathOf(2)), /no such file/],
  [
    'huge',
    () => {
      put(2);
      truncateSync(pathOf(2), 2 ** 33);
    },
    /larger than the limit of 512 MiB/,
  ],
  ['newer', () => put(2, { ...profile, format: 2, kind: 'x' }), /format 2.*upgrade hpcrun/],
])('a record that is %s is named, and hides no other', (_, damage, problem) => {
  put(1, { label: 'base' });
  damage();
  put(3);
  const { runs, skipped } = readHistory({ most: Infinity });
  expect(runs.map(({ id }) => id)).toEqual([idOf(3), idOf(1)]);
  expect(skipped).toMatchObject([{ id: idOf(2), problem: expect.stringMatching(problem) }]);
  expect(scratch.messages).toEqual([expect.stringContaining(idOf(2))]);
  expect(recentRecords(2).map(({ id }) => id)).toEqual([idOf(3), idOf(1)]);
  expect(['base', 'latest~1'].map((name) => findRecord(name).id)).toEqual([idOf(1), idOf(1)]);
  expect(() => findRecord(idOf(2))).toThrow(idOf(2));
});

test('a file that goes while the store is read is not taken for damaged', () => {
  put(1);
  const files = [{ id: idOf(2), path: pathOf(2) }, ...storedFiles()];
  expect([...entriesOf(files)].map(({ id }) => id)).toEqual([idOf(1)]);
});

test('filters apply before the limit', () => {
  put(1, { label: 'aba', exit_code: 3 });
  put(2, { ...released('bench'), label: 'abba' });
  put(3, { partial: true });
  put(4, imported);
  expect(idsOf({ label: 'aba', most: 1 })).toEqual([idOf(1)]);
  expect(idsOf({ label: 'a*b*a' })).toEqual([idOf(2), idOf(1)]);
  expect(idsOf({ label: 'ab*ba' })).toEqual([idOf(2)]);
  expect(idsOf({ kind: 'bench' })).toEqual([idOf(2)]);
  expect(idsOf({ onlyFailed: true })).toEqual([idOf(3), idOf(1)]);
  expect([3, 4].map((most) => readHistory({ most }).more)).toEqual([true, false]);
});

describe('names', () => {
  const found = (name: string) => findRecord(name).id;

  test('the end of an id and latest~N name runs', () => {
    for (const day of [1, 2, 3]) put(day);
    expect(['a002', '000-a001', 'latest', 'latest~0', 'latest~2'].map(found)).toEqual(
      [2, 1, 3, 3, 1].map(idOf),
    );
    expect(() => found('002')).toThrow(/no run has the id or label/);
    expect(() => found('latest~3')).toThrow(/has 3 runs, and the oldest is latest~2/);
    writeFileSync('.hpcrun/runs/20260201-000000-000-a002.json', readFileSync(pathOf(2)));
    expect(() => found('a002')).toThrow(/fits several runs/);
  });

  test('a label, a file and a prefix come before them', () => {
    put(1, { label: 'latest' });
    put(2, { label: 'a003' });
    put(3);
    writeFileSync('a001', JSON.stringify({ ...released('run'), id: 'from the file' }));
    mkdirSync('20260103');
    expect(['latest', 'a003', 'a001', '20260103'].map(found)).toEqual([
      idOf(1),
      idOf(2),
      'from the file',
      idOf(3),
    ]);
  });

  test('a label says so when its newest run cannot be read', () => {
    put(2, { label: 'base', format: 2 });
    expect(() => found('base')).toThrow(/upgrade hpcrun/);
    put(1, { label: 'base' });
    expect(found('base')).toBe(idOf(1));
    expect(scratch.messages).toEqual([expect.stringMatching(/skipping a run: .*format 2/)]);
  });

  test('a file that is no record goes to the importer, and a damaged record does not', () => {
    const osu = '# OSU MPI Allreduce Latency Test v7.3\n# Size       Avg Latency(us)\n8  1.50\n';
    writeFileSync('osu.txt', `{launcher} starting\n${osu}`);
    expect(findRecord('osu.txt', { ranks: 4 })).toMatchObject({ kind: 'import', ranks: 4 });
    writeFileSync('cut.json', layOut(profile).slice(0, 500));
    expect(() => findRecord('cut.json')).toThrow(/cut\.json is not a readable run record/);
  });
});

test("results are marked, what is unknown is blank, and users' text stays text", () => {
  put(1, { label: '=1+1\u001b[2J', command: ['a b', '\n'], started_at: 'never', git: null });
  put(2, { ...profile, git: { commit: 'abcdef0123', dirty: true } });
  put(3, imported);
  const [, third, second, first] = renderHistory(runsOf(), new Chalk({ level: 0 })).split('\n');
  expect(third).toMatch(/ import +[0-9a-f]{7}\+? +osu\.txt$/);
  expect(second).toMatch(/ 64 +failed \(124\), partial +10\.5 s +abcdef0\+ +\.\/solver/);
  expect(first).toMatch(/a001 +run +=1\+1\\x1b\[2J +2 +ok +466 ms +'a b' '\\x0a'$/);
  expect(toCsv(historySheet(runsOf())).split('\n')[3]).toBe(
    `${idOf(1)},never,run,'=1+1\\x1b[2J,2,'a b' '\\x0a',ok,0,0.465575,,`,
  );
});

test('the command limits the terminal alone, and an empty store is no error', async () => {
  const history = (...args: string[]) => scratch.work.succeed(['history', ...args]);
  expect(await history()).toMatchObject({ stdout: '', stderr: expect.stringMatching(/no run is/) });
  expect(JSON.parse((await history('--json')).stdout).runs).toEqual([]);
  for (let day = 1; day <= 22; day++) put(day);
  const outputs = await Promise.all(
    [[], ['--all'], ['--json'], ['--csv'], ['--markdown', '-n', '3']].map((args) =>
      history(...args),
    ),
  );
  const counts = outputs.map(({ stdout }) => stdout.match(/202601\d\d-/g).length);
  expect(counts).toEqual([20, 22, 22, 22, 3]);
  expect(outputs[0].stderr).toMatch(/--all lists/);
  expectRefusal(await scratch.work.hpcrun(['history', '-n', '0']), 2, /1 or more, not '0'/);
});

test('an import with wrong results is listed as failed, wherever its file has them', () => {
  const skipping = (cause: string) => ({ ...imported, skipped: [{ line: 5, cause, reason: '' }] });
  const { skipped } = skipping('wrong_result');
  put(1, layOut(skipping('wrong_result')));
  put(2, layOut(imported).replace('\n', `\n"skipped":${JSON.stringify(skipped)},`));
  put(3, layOut(skipping('cut_off')));
  expect(peek(pathOf(1))?.json).toHaveProperty('skipped', skipped);
  expect(idsOf({ onlyFailed: true })).toEqual([idOf(2), idOf(1)]);
  expect(renderHistory(runsOf(), new Chalk({ level: 0 })).match(/wrong results/g)).toHaveLength(2);
});

test('a label that several runs have says so', () => {
  ['many', 'one', 'many'].forEach((label, at) => put(at + 1, { label }));
  findRecord('one');
  findRecord(idOf(3));
  expect(scratch.messages).toEqual([]);
  expect(findRecord('many').id).toBe(idOf(3));
  expect(scratch.messages).toEqual([expect.stringContaining("several runs have the label 'many'")]);
});
