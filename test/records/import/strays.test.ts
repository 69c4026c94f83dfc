import { expect, test, vi } from 'vitest';
import { CLEAN, IMB_HEADER, imb, nccl, osu, read, timesOf } from './logs.ts';

vi.mock('../../../src/base/terminal.ts');

const TABLE = osu(['4 1.25', '8 2.50', '16 5.10', '32 6.28', '64 7.00']);
const SQUEEZED = TABLE.replace(/ +/g, ' ');
const aligned = (size: number) => `${String(size).padEnd(10)}${'450.00'.padStart(18)}`;
const before = (size: number, line: string, table = TABLE) =>
  table.replace(new RegExp(`^(?=${size} )`, 'm'), `${line}\n`);

test.each([
  ['after other text', `${TABLE}job done\n\nSummary of nodes\n16 450.00\n`, 12],
  ['of a new size after other text', `${TABLE}Summary of nodes\n128 450.00\n`, 10],
  ['right after the table', `${TABLE}64 450.00\n`, 9],
  ['laid out as a row', `${TABLE}${aligned(16)}\n`, 9],
  ['of a smaller size that the table lacks', `${TABLE}${aligned(48)}\n`, 9],
  ['before the row of its size', before(16, '16 450.00'), 6],
  ['before the first row', before(4, '4 450.00'), 4],
  ['that leaps ahead', before(16, aligned(4096)), 6],
  ['after a squeezed table', `${SQUEEZED}16 450.00\n`, 9],
  ['inside a squeezed table', before(8, '32 450.00', SQUEEZED), 5],
  ['behind a word like a host', `${TABLE}elapsed: 128 450.00\n`, 9],
])('a stray line %s is named, and changes no result', (_, text, line) => {
  expect(read(text).results).toEqual(read(TABLE).results);
  expect(read(text).skipped).toMatchObject([{ line, cause: 'unreadable' }]);
});

test('a stray line does not hide that the last row is cut off', () => {
  const text = `${TABLE.slice(0, -2)}\njob done\n16 450.00\n`;
  expect(read(text).skipped.map(({ cause }) => cause)).toEqual(['cut_off', 'unreadable']);
});

test('a row that is only out of line stays', () => {
  expect(timesOf(TABLE.replace(/^16 .*/m, '16 5.10'))).toEqual(timesOf(TABLE));
  expect(timesOf(before(16, 'a warning', SQUEEZED))).toEqual(timesOf(TABLE));
});

test('a barrier has one row', () => {
  const text = '# OSU MPI Barrier Latency Test v5.8\n# Avg Latency(us)\n             3.75\n';
  expect(timesOf(`${text}42.00\n`)).toEqual([[0, 3.75]]);
});

test("IMB's sizes come in any order, but once for each group", () => {
  const rows = ['0 64 1 1.00 1.00 1.00', '1 64 1 2.00 2.00 2.00', '0 8 1 3.00 3.00 3.00'];
  const { results, skipped } = read(
    imb('Bcast', '#processes = 2', [...rows, '0 64 1 9.00 9.00 9.00'], `Group ${IMB_HEADER}`),
  );
  expect(results.map((row) => row.samples_us)).toEqual([[1], [2], [3]]);
  expect(skipped).toHaveLength(1);
});

test("nccl-tests' cycles are samples, and a stray line is none", () => {
  const cycle = (time: string) =>
    [4, 8].map((size) => `${size} ${size / 4} float sum -1 ${time} 0.00 0.00 0 1.00 0.00 0.00 0`);
  const { results, skipped } = read(nccl([...cycle('1.00'), '8 450.00', ...cycle('3.00')]));
  expect(results.map((row) => row.samples_us.join(' '))).toEqual(['1 3', '1 3']);
  expect(skipped).toHaveLength(1);
});

test("the mingled tables of pdsh's hosts are runs of their own", () => {
  const text = CLEAN.osu.replace(
    /^.+/gm,
    (line) => `a1: ${line}\na2: ${line.replace('1.25', '1.75')}`,
  );
  const { results, skipped } = read(text);
  expect(results.map((row) => row.samples_us)).toEqual([
    [1.25, 1.75],
    [12.5, 12.5],
    [987654.32, 987654.32],
  ]);
  expect(skipped).toEqual([]);
});
