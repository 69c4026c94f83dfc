import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { storedRecord } from '../../src/records/schema.ts';
import { FALLBACKS } from '../../src/report/fallbacks.ts';
import { widthOf } from '../../src/report/lines.ts';
import { runMarkdown } from '../../src/report/profile/view.ts';
import { syntheticRun } from '../records/synthetic.ts';
import { calls, position, runOf, shown, timedOut } from './runs.ts';

const RELEASED = JSON.parse(
  readFileSync(new URL('../fixtures/format-1-run.json', import.meta.url), 'utf8'),
);

function expectToFit(text: string, mostLines: number) {
  const lines = text.trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(mostLines);
  expect(lines.filter((line) => widthOf(line) > 100)).toEqual([]);
}

test.each([1, 2, 64, 2000])(
  'the summary of %i ranks fits 24 lines, and ends with advice',
  (size) => {
    const text = shown(syntheticRun(size));
    expectToFit(text, 24);
    expect(text).toMatch(/\nWorth trying.*\n(- .*\n( {2}.*\n)*)+$/);
  },
);

test('shares, spread and the folded row are those of the counters', () => {
  const text = shown(
    runOf((rank) => [
      calls('Init', 1, 5),
      calls('Allreduce', 100, [3, 1, 4, 4][rank], 8, ['tiny', true, 0.75], ['op', false, 0.25]),
      ...Array.from({ length: 30 }, (_, at) => calls(`F${at}`, 1, rank === 0 ? 0.02 : 0)),
    ]),
  );
  expect(text).toMatch(
    /^in MPI +31.5% of 10.0 s mean wall time; least 10.0% \(rank 1\), greatest 40.0% \(rank 2\)/m,
  );
  expect(text).toMatch(/^waiting +for rank 1 on a: the others wait 2.87 s/m);
  expect(text).toMatch(/^besides +MPI_Init 5.00 s a rank/m);
  expect(text).toMatch(
    /^MPI_Allreduce +400 +300 +3.13 KiB +12.0 s +30.0% +1.00 s +1 +3.00 s +4.00 s +2$/m,
  );
  const folded = 30 - text.match(/^MPI_F/gm).length;
  expect(text).toMatch(
    new RegExp(`^${folded} others +${4 * folded} .* 0 +1 .* ${20 * folded} ms +0$`, 'm'),
  );
  expect(text).toMatch(/^total +520 +300 .* 12.6 s +31.5% /m);
  expect(text).toMatch(
    /^ran +algorithms for Allreduce: tiny 75%\nfallback 25% of Allreduce: a user op/m,
  );
});

test('a long name takes a column from the table only if its function costs something', () => {
  const withLong = (seconds: number) =>
    shown(
      runOf(() => [
        calls('Allreduce', 5, 2, 4, ['tiny', true]),
        calls('Send', 1, 1),
        calls('Dist_graph_create_adjacent', 1, seconds),
        calls('Query_thread', 1, 0),
      ]),
    );
  expect(withLong(1e-6)).toMatch(/^MPI_Allreduce +20 +20 +80 B[^]*^2 others/m);
  expect(withLong(0.5)).toMatch(/^MPI_Allreduce +20 +80 B[^]*^MPI_Dist_graph_create_adjacent /m);
});

test('a partial run says where the ranks were, and which are missing', () => {
  const text = shown(
    runOf(() => [calls('Barrier', 5, 1)], {
      ...timedOut(
        position([0, 1, 2], 'MPI_Allreduce, call 412'),
        position([3], 'MPI_Recv from 2, tag 7'),
      ),
      ranks: 6,
      paused: true,
      missing: [{ ranks: [4, 5], host: 'b', reason: 'the host was lost' }],
    }),
  );
  expect(text).toMatch(/^PARTIAL +the job did not finish.*only 4 of 6 ranks/m);
  expect(text).toMatch(
    /^stopped +ranks 0-2: MPI_Allreduce, call 412.*\n +rank 3: MPI_Recv from 2, tag 7/m,
  );
  expect(text).toMatch(/^missing +ranks 4-5 on b: the host was lost/m);
  expect(text).toMatch(/^paused +by MPI_Pcontrol/m);
  expect(text).toMatch(/^in MPI +10.0% /m);
});

test('a released record claims nothing about the functions that it did not count', () => {
  const text = shown(RELEASED);
  expect(text).toContain('ten collectives only');
  expect(text).toMatch(/^MPI_Allreduce +400000 +400000 +3.05 MiB +31.0 ms +44.9%$/m);
  expect(text).not.toMatch(/in MPI|PARTIAL|least/);
  expect(shown({ ...RELEASED, mpi_seconds: null })).toMatch(/^PARTIAL [^]*31.0 ms +-$/m);
  expect(shown(RELEASED, { topics: ['traffic'] })).toContain('from an older hpcrun');
});

test('the most crowded summary fits 40 lines', () => {
  const long = '長い名前 \u001b[2J\u202e'.repeat(40);
  const reasons = [...FALLBACKS.keys()].map((name) => [name, false, 1 / 20]);
  const size = 200;
  const functions = [
    'Dist_graph_create_adjacent',
    'Reduce_scatter_block',
    'Allgatherv',
    'Barrier',
    long,
  ];
  const text = shown(
    runOf(
      (rank) =>
        functions.map((name) =>
          calls(name, 1e12, rank ? 1.9 : 0.1, 1e3, ['tiny', true, 0.1], ...reasons),
        ),
      {
        size,
        hostOf: (rank) => long + (rank % 2),
        ...timedOut(
          ...Array.from({ length: size }, (_, rank) => position([rank], `MPI_Recv ${long}`)),
        ),
        ranks: 2 * size,
        missing: Array.from({ length: size }, (_, at) => ({
          ranks: [size + at],
          host: long,
          reason: long,
        })),
        command: [long],
        label: long,
        failure: long,
        paused: true,
        settings: { 'mca.btl': long },
        han: { priority: 0, rival_priority: 30, ran: false, reason: long },
      },
    ),
  );
  expectToFit(text, 40);
  expect(text).toMatch(/and \d+ more ranks; see --all/);
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

function placesIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return [path, ...Object.keys(value).flatMap((key) => placesIn(value[key], [...path, key]))];
}

test('no damage that the schema lets through gives a crash or a number that is none', () => {
  const whole = JSON.stringify(
    runOf((rank) => [calls('Isend', 1e6, rank, 8), calls('Barrier', 99, 2, 0, ['op', false])], {
      hostOf: (rank) => `h${rank % 2}`,
      sentBy: (rank) => [[(rank + 1) % 4, 5, 500]],
      ...timedOut(position([0, 1], 'MPI_Recv', 0.1)),
      missing: [{ ranks: [3], host: null, reason: 'lost' }],
    }),
  );
  const damage = fc.tuple(
    fc.constantFrom(...placesIn(JSON.parse(whole)).slice(1)),
    fc.constantFrom(
      0,
      -1,
      0.5,
      1e308,
      1e-320,
      2 ** 53,
      '',
      null,
      undefined,
      [],
      [1e308, 1e308, 1e308, 1e308],
    ),
  );
  const survives = fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (damages) => {
    const record = JSON.parse(whole);
    for (const [path, value] of damages) {
      const owner = path.slice(0, -1).reduce((inner, key) => inner?.[key], record);
      if (typeof owner === 'object' && owner !== null) owner[path.at(-1)] = structuredClone(value);
    }
    fc.pre(storedRecord.safeParse(record).success);
    const texts = [shown(record), shown(record, { all: true }), runMarkdown(record, { all: true })];
    expect(texts.join('')).not.toMatch(/NaN|Infinity|undefined/);
  });
  fc.assert(survives, { seed: 1, numRuns: 150 });
});
