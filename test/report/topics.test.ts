import { expect, test } from 'vitest';
import { runMarkdown, runSheet } from '../../src/report/profile/view.ts';
import { syntheticRun } from '../records/synthetic.ts';
import { calls, runOf, shown } from './runs.ts';

const RECORD = runOf(
  (rank) => [
    calls('Init', 1, 0.5),
    calls('Bcast', 10, 1 + rank, rank ? 8 : 3000, ['queue', true, 0.5], ['rule', false, 0.5]),
    ...(rank === 0 ? [calls('Send', 2, 0.5, 1024)] : []),
  ],
  {
    size: 2,
    sentBy: (rank) =>
      rank === 0
        ? [
            [1, 1, 1024],
            [2, 1, 1024],
          ]
        : [],
    ranks: 3,
    partial: true,
    missing: [{ ranks: [2], host: 'b', reason: 'the host was lost' }],
  },
);
RECORD.traffic = { ...RECORD.traffic, from: [0, 0], to: [1, 2] };

const rowsOf = (topic: string, rank?: number) =>
  runSheet(RECORD, { topics: [topic], rank }).sheet.rows;

test('sheets hold raw numbers, and null for what is not known', () => {
  expect(rowsOf('functions')).toEqual([
    ['MPI_Bcast', 20, 10, 30_080, 3, 0.15, 1, 0, 1.5, 2, 1],
    ['MPI_Send', 2, null, 2048, 0.5, 0.025, 0, 1, 0.25, 0.5, 0],
    ['MPI_Init', 2, null, 0, 1, null, 0.5, 0, 0.5, 0.5, 0],
  ]);
  expect(rowsOf('ranks')).toEqual([
    [0, 'a', 10, 8.5, 1.5, 0.15],
    [1, 'a', 10, 8, 2, 0.2],
    [2, 'b', null, null, null, null],
  ]);
  expect(rowsOf('sizes')).toEqual([
    ['MPI_Bcast', 8, 16, 10, 0.5],
    ['MPI_Bcast', 2048, 4096, 10, 0.5],
    ['MPI_Send', 1024, 2048, 2, 1],
  ]);
  expect(rowsOf('algorithms')).toEqual([
    ['MPI_Bcast', 'queue', null, 10, 15_040, 1.5, 0.075],
    ['MPI_Bcast', 'host', 'rule', 10, 15_040, 1.5, 0.075],
  ]);
  expect(rowsOf('traffic', 1)).toEqual([[0, 'a', 1, 'a', 1, 1024]]);
  expect(runSheet(RECORD, {}).caveats).toEqual([expect.stringContaining('only 2 of 3 ranks')]);
});

test("one rank's functions are its own", () => {
  expect(rowsOf('functions', 1).map((row) => row.slice(0, 5))).toEqual([
    ['MPI_Bcast', 10, 80, 2, 0.2],
    ['MPI_Init', 1, 0, 0.5, null],
  ]);
  expect(() => shown(RECORD, { rank: 2 })).toThrow('rank 2 has no counters: the host was lost');
  expect(() => shown(RECORD, { rank: 3 })).toThrow('there is no rank 3');
});

test('the matrix tells no traffic from traffic that is not known', () => {
  expect(shown(RECORD, { topics: ['traffic'] })).toMatch(
    /^ +0 +\. +1 KiB +1 KiB\n +1 +\. +\. +\.\n +2 +\? +\? +\?$/m,
  );
});

test('many ranks give the heaviest pairs in order, and both ends of the ranks', () => {
  const weight = (rank: number) => ((rank * 37) % 100) + 1;
  const record = runOf(() => [], { size: 100, sentBy: (rank) => [[0, 1, weight(rank)]] });
  const bytes = [...shown(record, { topics: ['traffic'] }).matchAll(/ 1 +(\d+) B /g)];
  expect(bytes.map(([, text]) => Number(text))).toEqual(
    Array.from({ length: 20 }, (_, at) => 100 - at),
  );
  const ranks = shown(syntheticRun(300), { topics: ['ranks'] });
  expect(ranks).toMatch(/share\n +100 +node1 /);
  expect(ranks.match(/^ *\d+ +node/gm)).toHaveLength(32);
});

test('a histogram has bars in proportion', () => {
  expect(shown(RECORD, { topics: ['sizes'] })).toMatch(
    /^MPI_Bcast +8 B +16 B +10 +50.0% +█{15}\n +2 KiB +4 KiB /m,
  );
});

test("Markdown has the facts, tables and advice, and users' text stays text", () => {
  const text = runMarkdown({ ...RECORD, command: ['<b>'], label: '[x](y)\n# z' }, {});
  expect(text).toMatch(/^# '\\<b\\>' on 3 ranks\n/);
  expect(text).toContain(String.raw`(\[x\](y)\\x0a\# z)`);
  expect(text).toContain('- **PARTIAL**: only 2 of 3');
  expect(text).toContain('| MPI_Bcast | 20 | 10 | 29.4 KiB | 3.00 s | 15.0% |');
  expect(text).toMatch(/## Worth trying\n\n- /);
});
