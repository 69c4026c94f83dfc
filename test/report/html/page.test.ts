import * as fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { storedRecord } from '../../../src/records/schema.ts';
import { renderPage } from '../../../src/report/html/page.ts';
import { syntheticRun } from '../../records/synthetic.ts';
import { bench, benchRow, cutShort, dated, doubling, imported, released } from './samples.ts';

/** The texts of what `selector` finds, in the page or in the figure with that caption. */
function show(...records) {
  const { document } = parseHTML(renderPage(records, records));
  return (selector: string, caption?: string): string[] => {
    const scope = caption
      ? [...document.querySelectorAll('figure')].find((figure) =>
          figure.firstElementChild.textContent.startsWith(caption),
        )
      : document;
    return [...scope.querySelectorAll(selector)].map((element) =>
      element.tagName === 'TR'
        ? [...element.children].map((cell) => cell.textContent).join('|')
        : element.textContent.trim(),
    );
  };
}

const X_TICKS = '[aria-label="x-axis tick label"] text';

test('a released bench has both sides, the bandwidth of each and the interval', () => {
  const texts = show(released('bench'));
  expect(texts('title', 'Latency')).toEqual([
    'hpcrun, 8 B: 0.0832 µs',
    'hpcrun, 1 MiB: 90.0 µs',
    'host MPI, 8 B: 0.468 µs',
    'host MPI, 1 MiB: 218 µs',
  ]);
  expect(texts('title', 'Bus bandwidth')).toContain('host MPI, 1 MiB: 4.81 GB/s');
  expect(texts('title', 'Speed-up')).toContain('hpcrun, 1 MiB: 2.41× (2.30 to 2.60)');
  expect(texts('details tr')).toContain('1 MiB|11.7|90.0|218|2.41|2.30 to 2.60|whole');
});

test('a released run has its table, and no chart of what it did not count', () => {
  const texts = show(released('run'));
  expect(texts('tr')).toContain('MPI_Allreduce|44.9%|31.0 ms|400,000|3.05 MiB');
  expect(texts('figure')).toEqual([]);
  expect(texts('.tiles dt')).not.toContain('time in MPI');
});

test('records share the charts of a benchmark, with a bandwidth that all of them have', () => {
  const texts = show(bench([8, 64], 1, { exit_code: 1 }), imported([0, 8, 2 ** 33]));
  expect(texts('h3')).toEqual(['allreduce']);
  expect(texts('.legend li', 'Latency')).toEqual([
    'A · Open MPI, 2 ranks (incomplete): hpcrun',
    'A · Open MPI, 2 ranks (incomplete): host MPI',
    'B · osu.txt, 4 ranks',
  ]);
  expect(texts(X_TICKS, 'Latency')[0]).toBe('0 B');
  expect(texts('title', 'Latency')).toContain('B · osu.txt, 4 ranks, 0 B: 2.00 µs');
  expect(texts('title', 'Bandwidth (size / time)').filter((title) => title[0] === 'B')).toEqual([
    'B · osu.txt, 4 ranks, 8 B: 0.00398 GB/s',
    'B · osu.txt, 4 ranks, 8 GiB: 1.00 GB/s',
  ]);
});

test("sizes of all blocks are drawn as one rank's, and rows with wrong results are named", () => {
  const skipped = [{ line: 9, cause: 'wrong_result', reason: 'validation failed' }];
  const texts = show(imported([4096], { name: 'allgather', block_bytes: 1024 }, { skipped }));
  expect(texts('figcaption')).toContain('Latency at 1 KiB');
  expect(texts('.alert')).toEqual([
    'Left out for wrong results: line 9 of the file.',
    'Left out for wrong results: line 9 of osu.txt.',
  ]);
});

test('a barrier gets bars and no bandwidth', () => {
  const texts = show(released('bench', { results: [benchRow('barrier', 0)] }));
  expect(texts('figcaption')).toEqual(['Latency', 'Speed-up, with its 95% interval']);
  expect(texts('.bars li', 'Latency')).toEqual(['hpcrun: 0.100 µs', 'host MPI: 0.500 µs']);
});

test("a rank's bar, the matrix and the sizes hold the record's numbers", () => {
  const texts = show(syntheticRun(8));
  expect(texts('title', 'Time per rank')).toEqual(
    expect.arrayContaining(['rank 0, outside MPI: 6.77 s', 'rank 0, MPI_Allreduce: 2.00 s']),
  );
  expect(texts('title', 'Who sends')).toHaveLength(40);
  expect(texts('title', 'Who sends')).toContain('rank 0 to rank 1: 62.5 MiB in 1,000 messages');
  expect(texts('tr', 'Message sizes')).toContain('MPI_Allreduce|8 B to under 16 B|32,000|100.0%');
  expect(texts('.advice li').join()).toMatch(/Rank 2/);
  expect(texts('tr').join()).toMatch(/host MPI: a user op[^|]*\|25\.0%\|8,000/);
});

test('ranks without counters are missing and not zero, and a call that hung has its own layer', () => {
  const texts = show(cutShort(4, (rank) => rank === 2));
  const titles = texts('title', 'Time per rank');
  expect(titles.filter((title) => title.startsWith('rank 2'))).toEqual(['rank 2: no counters']);
  expect(titles).toContain('rank 3, a call that never returned: 5.00 s');
  expect(texts('tr', 'Time per rank')[3]).toMatch(/^rank 2: no counters\|(\|–)+$/);
  expect(texts('title', 'Who sends')).toContain('rank 2: no counters');
  expect(texts('tr')).toContain('rank 0|MPI_Recv from 2, tag 7|5.00 s');
  expect(texts('.alert').join()).toMatch(/status 124.*partial.*3 of 4 ranks/);
});

test('10,000 ranks are binned without losing the slow rank, a byte or a missing rank', () => {
  const record = cutShort(10_000, (rank) => rank >= 9990);
  expect(renderPage([record], []).length).toBeLessThan(300_000);
  const texts = show(record);
  expect(texts('title', 'Time per rank')).toEqual(
    expect.arrayContaining([
      'rank 3333, longest outside MPI: 9.65 s',
      'ranks 9984-9999: no counters from 10 of them',
      'ranks 9984-9999, a call that never returned: 5.00 s',
    ]),
  );
  expect(texts('text', 'Time per rank')).toContain('rank 3333▼');
  const messages = texts('title', 'Who sends').map((title) => /in (\S+) mess/.exec(title)?.[1]);
  expect(messages.reduce((sum, count = '0') => sum + Number(count.replaceAll(',', '')), 0)).toBe(
    9990 * 6 * 1000,
  );
});

test('a full matrix stays small', () => {
  const pairs = [...Array(128 * 128).keys()];
  const traffic = {
    from: pairs.map((pair) => pair >> 7),
    to: pairs.map((pair) => pair & 127),
    messages: pairs,
    bytes: pairs.map((pair) => pair * 1000),
    unlisted: { messages: 0, bytes: 0 },
  };
  expect(renderPage([syntheticRun(128, { traffic })], []).length).toBeLessThan(800_000);
});

test('a trend holds like runs in order, and says what it leaves out', () => {
  const run = (wall_seconds: number, changes = {}) => released('run', { wall_seconds, ...changes });
  const { mpi, machine } = released('run');
  const unlike = [
    { ranks: 4 },
    { plain: true },
    { command: ['other'] },
    { settings: { simd: 'portable' } },
    { mpi: { ...mpi, version: '5.0.1' } },
    { machine: { ...machine, cpu: 'other' } },
  ];
  const history = [
    dated(run(3), 3, 'aaa'),
    dated(run(1), 1, 'bbb'),
    dated(run(2), 2, 'bbb'),
    dated(run(9, { exit_code: 1 }), 4, 'ccc'),
    dated(run(9, { partial: true }), 5, 'ccc'),
    ...unlike.map((changes) => dated(run(9, changes), 6, 'ddd')),
  ];
  const texts = show(...history);
  expect(texts('#trends figcaption')).toEqual(['pi.c on 2 ranks']);
  expect(texts(`#trends ${X_TICKS}`).toSorted()).toEqual(['aaa0000', 'bbb0000']);
  expect(texts('#trends tbody tr').map((row) => row.split('|', 4).join())).toEqual([
    'bbb0000,1.00 s,34.5 ms,–',
    'bbb0000,2.00 s,34.5 ms,–',
    'aaa0000,3.00 s,34.5 ms,–',
  ]);
  expect(texts('#trends .note').join()).toContain('Left out: 2 failed or partial runs.');
});

test("a benchmark's trend is over the same sizes in every run", () => {
  const texts = show(
    dated(bench([1200, 46_800, 2 ** 30], 2), 1, null),
    dated(bench([1200]), 2, null),
    dated(bench([1200, 46_800]), 3, null),
  );
  // The geometric mean of 0.2 and 4.
  expect(texts('#trends tbody tr').map((row) => row.split('|')[1])).toEqual(['1.79 µs', '894 ns']);
  expect(texts('#trends .note').join()).toContain('Left out: 1 run of other sizes.');
});

test('no damage that the schema lets through crashes the page or puts NaN into it', () => {
  const whole = [cutShort(3, (rank) => rank === 1), bench(doubling(8, 3)), imported([0, 8, 64])];
  const odd = fc.constantFrom(0, -1, 0.5, 5e-324, 2 ** 53, 1e23, 1.7e308);
  const damage = fc.tuple(
    fc.constantFrom(...whole),
    fc.integer({ min: 2, max: 30 }),
    fc.nat(),
    odd,
  );
  fc.assert(
    fc.property(damage, ([sound, period, start, number]) => {
      let seen = start;
      const record = JSON.parse(JSON.stringify(sound), (key, value) => {
        if (key === 'format' || seen++ % period !== 0) return value;
        if (Array.isArray(value)) return value.slice(1);
        return typeof value === 'number' ? number : value;
      });
      fc.pre(storedRecord.safeParse(record).success);
      expect(renderPage([record], [record, record])).not.toMatch(
        /NaN|Infinity|∞|undefined|(width|height)="-/,
      );
    }),
    { seed: 5, numRuns: 100 },
  );
});

test('no line bridges a wrong result, and the warning stands with its chart', () => {
  const wrong = { line: 7, cause: 'wrong_result', reason: '', name: 'allreduce', bytes: 32 };
  const lines = (record) => show(record)('[aria-label="line"] path', 'Latency');
  const parted = imported([8, 16, 64, 128], {}, { skipped: [wrong] });
  expect(lines(parted)).toHaveLength(2);
  expect(lines({ ...parted, skipped: [{ ...wrong, bytes: 16 }] })).toHaveLength(1);
  expect(lines({ ...parted, skipped: [{ ...wrong, name: 'bcast' }] })).toHaveLength(1);
  expect(show(bench([8, 64]), parted)('#benchmarks h3 + .alert')).toEqual([
    'Left out for wrong results: line 7 of B · osu.txt.',
  ]);
});
