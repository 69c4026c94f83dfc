import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  type Baseline,
  LARGEST_BASELINE,
  readBaseline,
  requireWritable,
  writeBaseline,
} from '../../../src/measure/check/baseline.ts';
import { parseBaseline } from '../../../src/measure/check/baseline-parse.ts';
import { baselineText } from '../../../src/measure/check/baseline-text.ts';
import { ROOT, Workspace } from '../../e2e/workspace.ts';

const fixture = (name: string) => readFileSync(join(ROOT, 'test/fixtures', name), 'utf8');
const TEXT = fixture('format-1-baseline.json');
const SAVED: Baseline = JSON.parse(TEXT);

function fileWith(content: string | Buffer) {
  const path = join(new Workspace().path, 'base.json');
  writeFileSync(path, content);
  return path;
}

function withSamples(samples: number[], name = 'a'): Baseline {
  const rows = [{ name, unit: name, samples }];
  return { ...SAVED, jobs: [{ name, conditions: { cpu: name }, gauges: {}, rows }] };
}

test.each([
  ['as written', TEXT],
  ['with a mark and CRLF', `\ufeff${TEXT.trim().replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['reformatted, with a later field', JSON.stringify({ later: 1, ...SAVED })],
])('format 1 is read %s', (_, content) => {
  expect(readBaseline(fileWith(content))).toEqual(SAVED);
});

test('the text does not depend on the order of jobs and keys, and a link stays a link', () => {
  const path = fileWith('');
  symlinkSync(path, `${path}.link`);
  const jobs = SAVED.jobs.toReversed().map((job) => ({
    ...job,
    conditions: Object.fromEntries(Object.entries(job.conditions).toReversed()),
  }));
  requireWritable(`${path}.link`);
  writeBaseline(`${path}.link`, { ...SAVED, jobs });
  expect(readFileSync(path, 'utf8')).toBe(TEXT);
  expect(lstatSync(`${path}.link`).isSymbolicLink()).toBe(true);
  expect(readdirSync(join(path, '..'))).toEqual(['base.json', 'base.json.link']);
});

test('measured values keep four digits, and exact ones all', () => {
  expect(baselineText(withSamples([0.123456, 1.23456e-9, 1234567]))).toContain(
    '[0.1235, 1.235e-9, 1234567]',
  );
  expect(baselineText(withSamples([0.123456, 0.123456]))).toContain('[0.123456, 0.123456]');
});

test('any names and samples come back', () => {
  const samples = fc.array(fc.double({ min: 1e-300, max: 1e300, noNaN: true }), { minLength: 1 });
  fc.assert(
    fc.property(samples, fc.string({ unit: 'binary' }), (values, name) => {
      const read = parseBaseline(baselineText(withSamples(values, name))) as Baseline;
      const back = read.jobs[0].rows[0].samples;
      expect(read).toEqual(withSamples(back, name));
      values.forEach((value, launch) => expect(back[launch] / value).toBeCloseTo(1, 3));
    }),
    { seed: 6 },
  );
});

test('a baseline that is cut anywhere is known for that, and may be replaced', () => {
  for (let length = 1; length < TEXT.trimEnd().length; length++)
    expect(parseBaseline(TEXT.slice(0, length))).toMatchObject({
      problem: expect.stringMatching(/cut short/),
      isReplaceable: true,
    });
});

test.each([
  ['', /is empty; restore it/],
  ['\0\0\0', /is empty/],
  [
    TEXT.replace(/.*saved_at.*\n/, '<<<<<<< HEAD\n$&=======\n$&>>>>>>> b\n'),
    /conflict on line 5; take one side/,
  ],
  [TEXT.replace('"0.1.0",', '"0.1.0"'), /line 5 is not JSON/],
  [TEXT.replace('0.4903', '0'), /jobs.0.rows.0.samples.1/],
  [TEXT.replace('0.4903', '1e999'), /jobs.0.rows.0.samples.1/],
  [TEXT.replace('0.002', '-1'), /gauges.starved.1/],
  [TEXT.replace('0.4903, ', ''), /'allreduce' differ in length/],
  [TEXT.replace('8 B host', '8 B'), /row 'allreduce 8 B' twice/],
  [TEXT.replace('"solver",\n', '"allreduce",\n'), /job 'allreduce' twice/],
])('damage %# is explained, and saving mends it', (content, message) => {
  const path = fileWith(content);
  expect(() => readBaseline(path)).toThrow(message);
  expect(() => readBaseline(path)).toThrow(`hpcrun check --save ${path}`);
  requireWritable(path);
  writeBaseline(path, SAVED);
  expect(readBaseline(path)).toEqual(SAVED);
});

test.each([
  [TEXT.replace('"format": 1', '"format": 2'), /format 2.*upgrade hpcrun/],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1\n', /git lfs pull/],
  [fixture('format-1-bench.json'), /record of one run.*hpcrun compare/],
  ['{"format": 1, "kind": "check", "rows": []}', /result of a check/],
  [fixture('format-1-hpcrun.toml'), /not a baseline, nor JSON/],
  ['# Notes\n\n    "kind": "baseline"', /not a baseline/],
  ['{ // settings\n}', /not a baseline/],
  ['null', /not a baseline/],
  [`${'['.repeat(100_000)}${']'.repeat(100_000)}`, /not a baseline/],
  [' '.repeat(LARGEST_BASELINE + 1), /limit of 16 MiB/],
])('other file %# is explained, and never saved over', (content, message) => {
  const path = fileWith(content);
  expect(() => readBaseline(path)).toThrow(message);
  expect(() => readBaseline(path)).not.toThrow(`--save ${path}`);
  expect(() => requireWritable(path)).toThrow(/name another file, or remove this one/);
  expect(() => writeBaseline(path, SAVED)).toThrow(/cannot save/);
  expect(readFileSync(path, 'utf8') === content).toBe(true);
});

test('a missing baseline says how to make one, and asking makes none', () => {
  const { path } = new Workspace();
  const file = join(path, 'my base.json');
  expect(() => readBaseline(file)).toThrow(
    `no such file; save one with \`hpcrun check --save '${file}'`,
  );
  requireWritable(file);
  expect(readdirSync(path)).toEqual([]);
});

test.each([
  ['.', /is a folder; name a file/],
  ['new/', /is a folder/],
  ['new/base.json', /mkdir -p/],
  ['file/base.json', /not a directory|no folder/],
  ['dangling', /leads nowhere/],
  ['pipe', /not a regular file/],
  ['x'.repeat(300), /name too long/],
])('place %# is refused before measuring', (name, message) => {
  const { path } = new Workspace();
  execFileSync('sh', ['-c', ': > file; ln -s nowhere dangling; mkfifo pipe'], { cwd: path });
  expect(() => requireWritable(join(path, name))).toThrow(message);
});

test('what could not be read back does not replace a baseline', () => {
  const path = fileWith(TEXT);
  expect(() => writeBaseline(path, withSamples([Number.NaN]))).toThrow(/cannot save/);
  expect(readFileSync(path, 'utf8')).toBe(TEXT);
});
