// What stats, compare and report each say of one record.
import { expect, test } from 'vitest';
import { compareRecords } from '../../src/report/compare/compare.ts';
import { renderPage } from '../../src/report/html/page.ts';
import { runSheet } from '../../src/report/profile/view.ts';
import { released } from './html/samples.ts';
import { calls, runOf, shown } from './runs.ts';

const compare = (a, b) => compareRecords({ name: 'a', record: a }, { name: 'b', record: b }, 0.1);
const rowOf = (a, b, name: string) => compare(a, b).rows.find((row) => row.name === name);
const run = (changes = {}) =>
  runOf(() => [calls('Allreduce', 10, 2, 8), calls('Send', 5, 1, 8)], {
    mpi_seconds: 40,
    ...changes,
  });

test('ranks whose counters were lost are in no mean and no sum', () => {
  const missing = [{ ranks: [4, 5], host: 'b', reason: 'the host was lost' }];
  const record = run({ ranks: 6, counted_ranks: 6, partial: true, mpi_seconds: null, missing });
  const { columns, rows } = runSheet(record, {}).sheet;
  expect(rows[0][columns.indexOf('mean_seconds')]).toBe(2);
  expect(rowOf(record, run(), 'MPI_Allreduce')).toMatchObject({ a: 2, change: 0 });
  expect(renderPage([record], [])).toContain('summed over 4 ranks of 6.');
});

test('MPI_Init and MPI_Finalize are in no total of calls', () => {
  const record = runOf(() => ['Init', 'Send', 'Recv', 'Finalize'].map((name) => calls(name, 1, 1)));
  expect(shown(record)).toMatch(/^total +8 /m);
  expect(renderPage([record], [])).toContain('calls counted</dt><dd>8 ');
});

test('a pause by MPI_Pcontrol is no change of speed', () => {
  const paused = run({ paused: true, mpi_seconds: 4 });
  expect(compare(paused, run()).verdict).toBe('pass');
  expect(rowOf(paused, run(), 'MPI_Init to MPI_Finalize')).toMatchObject({ a: null, b: 10 });
});

test('a function is on one side only if the other would have counted it', () => {
  const plain = released('run', { plain: true, counted_ranks: 0, mpi_seconds: null, calls: [] });
  const old = released('run', { calls: [] });
  expect(rowOf(plain, run(), 'MPI_Allreduce').status).toBeNull();
  expect(rowOf(old, run(), 'MPI_Send').status).toBeNull();
  expect(rowOf(old, run(), 'MPI_Allreduce').status).toBe('only_b');
});

test('a released record that lacks a rank is partial everywhere', () => {
  const [whole, part] = [released('run'), released('run', { counted_ranks: 1 })];
  expect(shown(part)).toContain('PARTIAL');
  expect(compare(whole, part)).toMatchObject({ verdict: 'inconclusive', reason: 'B is partial' });
  expect(renderPage([whole, part], [])).toContain('>partial</td>');
});

test("the summary's share of a size is that of the table", () => {
  const sizes = [
    [8, 6],
    [64, 2],
  ];
  const record = runOf(() => [{ ...calls('Send', 16, 1, 8), sizes }]);
  expect(shown(record)).toContain('Send 8 B to 16 B (75%)');
  expect(shown(record, { topics: ['sizes'] })).toMatch(/^MPI_Send +8 B +16 B +24 +75.0%/m);
});
