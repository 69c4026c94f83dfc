import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chalk } from 'chalk';
import { describe, expect, test, vi } from 'vitest';
import { compareRecords } from '../../../src/report/compare/compare.ts';
import {
  comparisonMarkdown,
  comparisonSheet,
  renderComparison,
} from '../../../src/report/compare/render.ts';
import { toCsv } from '../../../src/report/sheet.ts';
import { CLEAN, imb, nccl, osu, read } from '../../records/import/logs.ts';
import { syntheticRun } from '../../records/synthetic.ts';

vi.mock('../../../src/base/terminal.ts', async (original) => ({
  ...(await original<object>()),
  notice: vi.fn<() => void>(),
}));

const fixture = (kind: string) =>
  JSON.parse(
    readFileSync(join(import.meta.dirname, `../../fixtures/format-1-${kind}.json`), 'utf8'),
  );
const compare = (a, b, threshold = 0.1) =>
  compareRecords({ name: 'old', record: a }, { name: 'new', record: b }, threshold);
const statuses = (a, b) => compare(a, b).rows.map(({ bytes, status }) => `${bytes} ${status}`);
const runsOf = (...times: number[]) =>
  read(times.map((time) => osu([`8 ${time.toFixed(2)}`])).join(''));

function bench(name: string, bytes: number, samples_us: number[], changes = {}) {
  const record = fixture('bench');
  const time_us = samples_us.toSorted((a, b) => a - b)[(samples_us.length - 1) / 2];
  return {
    ...record,
    results: [{ ...record.results[0], name, bytes, time_us, samples_us }],
    ...changes,
  };
}

// The imported file had a wrong result.
test.each([
  ['run', 'pass'],
  ['bench', 'pass'],
  ['import', 'inconclusive'],
])('a released %s record against itself: %s', (kind, verdict) => {
  expect(compare(fixture(kind), fixture(kind))).toMatchObject({ verdict, differences: [] });
});

describe('benchmarks', () => {
  test('single values that doubled are a regression without an interval', () => {
    const { verdict, rows, notes } = compare(runsOf(3), runsOf(6));
    expect(verdict).toBe('regression');
    expect(rows).toMatchObject([{ a: 3, b: 6, change: 1, change_low: null, change_high: null }]);
    expect(notes.join()).toContain('no interval');
    expect(compare(runsOf(3), runsOf(6), 1).verdict).toBe('pass');
    expect(statuses(runsOf(6), runsOf(3))).toEqual(['8 faster']);
  });

  test('with samples, the whole interval must be beyond the threshold', () => {
    const before = runsOf(10, 10.1, 10.2, 10.3, 10.4);
    expect(compare(before, runsOf(12, 12.1, 12.2, 12.3, 12.4)).verdict).toBe('regression');
    const noisy = compare(before, runsOf(9, 12, 13, 14, 20));
    expect(noisy.verdict).toBe('inconclusive');
    expect(noisy.rows[0].change_low).toBeCloseTo(9 / 10.2 - 1, 6);
  });

  test('a few runs must all be slower', () => {
    expect(compare(runsOf(10, 11), runsOf(13, 30)).verdict).toBe('regression');
    expect(compare(runsOf(10, 11), runsOf(12, 30)).verdict).toBe('inconclusive');
  });

  test("a printed time's last digit and zeros make no regression", () => {
    expect(statuses(runsOf(0.01), runsOf(0.02))).toEqual(['8 unsure']);
    expect(compare(runsOf(0), runsOf(0))).toMatchObject({
      verdict: 'pass',
      rows: [{ change: null }],
    });
    expect(compare(runsOf(0), runsOf(5)).verdict).toBe('inconclusive');
  });

  test('a time that its samples do not give stands alone', () => {
    const edited = bench('allreduce', 8, [1, 1, 1]);
    edited.results[0].time_us = 2;
    expect(compare(bench('allreduce', 8, [1, 1, 1]), edited).verdict).toBe('regression');
  });

  test('rows of one side are listed, and nothing in common is no pass', () => {
    const [a, b] = [read(osu(['4 1.00', '8 1.00'])), read(osu(['8 1.00', '16 1.00']))];
    expect(statuses(a, b)).toEqual(['4 only_a', '8 same', '16 only_b']);
    expect(compare(a, bench('bcast', 8, [1])).verdict).toBe('inconclusive');
  });

  test("a size of all blocks meets bench's block", () => {
    const gathered = read(
      nccl(['64 4 float none -1 1.00 0.06 0.05 0 1.00 0.06 0.05 0'], { program: 'all_gather' }),
    );
    expect(statuses(bench('allgather', 16, [1]), gathered)).toEqual(['16 same']);
    expect(statuses(bench('allgather', 64, [1]), gathered)).toEqual(['16 only_b', '64 only_a']);
    expect(statuses(gathered, gathered)).toEqual(['64 same']);
    const unknown = read(osu(['64 1.00'], 'MPI Reduce_scatter_block Latency'));
    expect(statuses(bench('reduce_scatter_block', 64, [1]), unknown)).toEqual([
      '64 only_a',
      '64 only_b',
    ]);
  });

  test('of several rank counts only the equal one is paired, and never groups', () => {
    const text = [
      imb('Multi-Allreduce', '( 2 groups of 2 processes each running simultaneous )', [
        '8 1 9.00 9.00 9.00',
      ]),
      imb('Allreduce', '#processes = 2', ['8 1 1.00 1.00 1.00']),
      imb('Allreduce', '#processes = 4', ['8 1 5.00 5.00 5.00']),
    ].join('');
    const { rows } = compare(bench('allreduce', 8, [1]), read(text));
    expect(rows.map(({ ranks, b, status }) => [ranks, b, status])).toEqual([
      [2, 1, 'same'],
      [4, 5, 'only_b'],
      [2, 9, 'only_b'],
    ]);
  });

  test('a failure, a wrong result or a lost row is no pass', () => {
    const good = bench('allreduce', 8, [1]);
    const wrong = read(
      osu(['8 1.00 Pass', '16 1.00 Fail'], undefined, 'Size,Avg Latency(us),Validation'),
    );
    const cut = read(CLEAN.osu.slice(0, -3));
    expect(compare(good, { ...good, exit_code: 1, failure: 'rank 1 died' }).verdict).toBe(
      'inconclusive',
    );
    expect(compare(good, wrong).verdict).toBe('inconclusive');
    expect(compare(read(CLEAN.osu), cut).verdict).toBe('inconclusive');
    expect(compare(cut, cut).verdict).toBe('pass');
    expect(compare(good, wrong).failure).toMatch(/^B has a wrong result: at line 5/);
    expect(compare(wrong, good).failure).toBeNull();
    expect(compare(read(CLEAN.osu), cut).failure).toBeNull();
  });
});

describe('runs', () => {
  const timed = (wall_seconds: number, inner: number) =>
    syntheticRun(2, { wall_seconds, mpi_seconds: 2 * inner });

  test.each([
    [[10, 9.7], [12, 11.7], 'regression'],
    [[10, 9.7], [12, 9.7], 'regression'],
    [[10, 9.7], [10.5, 10.2], 'pass'],
    [[0.4, 0.1], [0.5, 0.2], 'regression'],
    [[0.3, 0.001], [0.4, 0.002], 'inconclusive'],
    [[0.5, 0.1], [0.5, 0.2], 'inconclusive'],
    [[0.3, 0.001], [0.3, 0.003], 'pass'],
  ])('wall and inner times of %j against %j: %s', (a, b, verdict) => {
    expect(compare(timed(a[0], a[1]), timed(b[0], b[1])).verdict).toBe(verdict);
  });

  test('functions are shown for each rank, and decide nothing', () => {
    const [a, b] = [syntheticRun(2), syntheticRun(2)];
    const allreduce = b.calls.find(({ name }) => name === 'MPI_Allreduce');
    const mean = allreduce.seconds / 2;
    b.calls = [{ ...allreduce, seconds: 3 * allreduce.seconds }];
    const { verdict, rows } = compare(a, b);
    expect(verdict).toBe('pass');
    expect(rows[3]).toMatchObject({ name: 'MPI_Allreduce', a: mean, change: 2, calls_a: 8000 });
    expect(rows[4]).toMatchObject({ b: null, status: 'only_a' });
  });

  test.each([{ exit_code: 139 }, { partial: true }, { wall_seconds: 0 }])(
    '%j is no pass on either side',
    (changes) => {
      const [good, bad] = [syntheticRun(2), syntheticRun(2, changes)];
      expect([compare(good, bad).verdict, compare(bad, good).verdict]).toEqual([
        'inconclusive',
        'inconclusive',
      ]);
    },
  );

  test('what was not counted is unknown', () => {
    expect(compare(fixture('run'), syntheticRun(2)).rows[2]).toMatchObject({
      name: 'time in MPI',
      a: null,
      change: null,
    });
  });

  test('a benchmark is refused', () => {
    expect(() => compare(fixture('bench'), fixture('run'))).toThrow("new is a program's run");
  });
});

test('differences name what changed, and a setting at its default is none', () => {
  const a = fixture('bench');
  const b = {
    ...a,
    ranks: 4,
    mpi: { ...a.mpi, version: '5.0.1' },
    machine: { ...a.machine, host: 'node2' },
    git: null,
    settings: { 'coll.priority': 10, 'mca.btl': 'self' },
  };
  expect(compare(a, b).differences.map(Object.values)).toEqual([
    ['ranks', '2', '4'],
    ['commit', '90bd3b6cd3ec', null],
    ['machine', 'node1', 'node2'],
    ['MPI', 'Open MPI 4.1.4', 'Open MPI 5.0.1'],
    ['coll.priority', '50', '10'],
    ['mca.btl', 'not set', 'self'],
  ]);
});

test("users' text stays text", () => {
  const text = '=1|<b>\u001b[2J';
  const comparison = compare(
    bench(text, 8, [1]),
    bench(text, 8, [1], { failure: text, settings: { [text]: text } }),
  );
  expect(renderComparison(comparison, new Chalk({ level: 0 }))).not.toContain('\u001b');
  expect(comparisonMarkdown(comparison)).not.toMatch(/1\||<b>/);
  expect(toCsv(comparisonSheet(comparison))).toContain("\n'=1|<b>\\x1b[2J,");
});
