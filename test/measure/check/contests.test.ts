import { expect, test } from 'vitest';
import { nextToPlay } from '../../../src/measure/check/contest.ts';
import { PairedContest } from '../../../src/measure/check/paired-contest.ts';
import { SavedContest } from '../../../src/measure/check/saved-contest.ts';
import { GATE, seeded } from './simulation.ts';

const STATE = { starved: 0, tripBefore: 100, tripAfter: 100, step: 1 };
const figure = (name: string, more = {}) => ({
  name,
  quantity: 'time',
  unit: '',
  better: 'lower',
  ...more,
});
const reading = (values: object) => ({
  values: new Map(Object.entries(values)),
  starved: 0,
  state: STATE,
});

/** `valuesAt` gets the number of the launch. */
function subject(figures, valuesAt) {
  let launches = 0;
  return { figures, launch: (wanted) => Promise.resolve(reading(valuesAt(launches++, wanted))) };
}

async function played(contest, rounds = 60) {
  for (let round = 0; round < rounds && contest.isOpen(); round++) await contest.playRound();
  return contest.rows();
}

const paired = (figures, current, base) =>
  new PairedContest(
    GATE,
    { current: subject(figures, current), base: subject(figures, base) },
    seeded(1),
  );

test('either side may go first', async () => {
  let order = '';
  const noting = (side: string) => () => {
    order += side;
    return { a: 1 };
  };
  await played(paired([figure('a')], noting('c'), noting('b')));
  expect(new Set(order.match(/../g))).toEqual(new Set(['bc', 'cb']));
});

test('a slowdown that fresh launches do not repeat is no regression', async () => {
  const contest = paired(
    [figure('a')],
    (launch) => ({ a: launch < 5 ? 3 : 1 }),
    () => ({ a: 1 }),
  );
  expect(await played(contest)).toMatchObject([{ verdict: 'pass' }]);
});

test('a regression that the budget left unconfirmed is inconclusive', async () => {
  const contest = paired(
    [figure('a')],
    () => ({ a: 3 }),
    () => ({ a: 1 }),
  );
  expect(await played(contest, 7)).toMatchObject([
    {
      verdict: 'inconclusive',
      change: 2,
      reason: expect.stringContaining('looks like a regression'),
    },
  ]);
});

test.each([
  ['lower', 110, 'pass'],
  ['lower', 111, 'regression'],
  ['lower', 80, 'improvement'],
  ['higher', 90, 'pass'],
  ['higher', 89, 'regression'],
  ['higher', 120, 'improvement'],
])('where %s is better, 100 to %d is a %s', async (better, value, verdict) => {
  const contest = paired(
    [figure('a', { better })],
    () => ({ a: value }),
    () => ({ a: 100 }),
  );
  const [row] = await played(contest);
  expect(row).toMatchObject({ verdict, bound: better === 'lower' ? 0.1 : -0.1 });
  expect(row.change).toBeCloseTo(value / 100 - 1);
});

test('rows that are clear are no longer asked for', async () => {
  let last: string[] = [];
  const unsteady = (launch, wanted) => {
    last = [...wanted];
    return { steady: 1, unsteady: 1 + (launch % 2) };
  };
  const figures = [figure('steady'), figure('unsteady')];
  await played(paired(figures, unsteady, () => ({ steady: 1, unsteady: 1.5 })));
  expect(last).toEqual(['unsteady']);
});

test.each([
  ['the host alone is slower', { ours: 1, host: 4 }, ['pass', 'regression']],
  ['the host alone is faster', { ours: 1, host: 1 }, ['inconclusive', 'improvement']],
  ['ours is slower', { ours: 2, host: 2 }, ['regression', 'pass']],
  ['ours is faster', { ours: 0.5, host: 2 }, ['improvement', 'pass']],
])('against a baseline where %s', async (_, { ours, host }, verdicts) => {
  const figures = ['ratio', 'host'].map((quantity) => figure(quantity, { quantity }));
  const saved = Array.from({ length: 10 }, () => reading({ ratio: 0.5, host: 2 }));
  const now = subject(figures, () => ({ ratio: ours / host, host }));
  const rows = await played(new SavedContest(GATE, now, saved));
  expect(rows.map(({ verdict }) => verdict)).toEqual(verdicts);
});

test('a job too slow for an answer does not take the budget from one that can have it', () => {
  const contest = { fewestRounds: 8, owedRounds: 1, isOpen: () => true };
  const [slow, quick] = [20, 1].map((pace) => ({ contest, pace, rounds: 0, seconds: 0 }));
  let left = 40;
  for (let next; (next = nextToPlay([slow, quick], left)); left -= next.pace) {
    next.rounds++;
    next.seconds += next.pace;
  }
  expect([slow.rounds, quick.rounds]).toEqual([1, 20]);
});

test.each([
  [0.2, 0.3, 'inconclusive'],
  [2000, 3000, 'regression'],
])('on a busy machine, a steady %d to a steady %d is %s', async (before, now, verdict) => {
  const saved = Array.from({ length: 10 }, () => reading({ a: before }));
  const busy = { ...reading({ a: now }), state: { ...STATE, starved: 0.4 } };
  const current = { figures: [figure('a')], launch: () => Promise.resolve(busy) };
  expect(await played(new SavedContest(GATE, current, saved))).toMatchObject([{ verdict }]);
});

test('a baseline too small to decide says so', async () => {
  const saved = [1, 1.01, 1.02].map((a) => reading({ a }));
  const now = subject([figure('a')], (launch) => ({ a: 10 + launch / 100 }));
  const [row] = await played(new SavedContest({ ...GATE, risk: 1e-4 }, now, saved));
  expect(row.reason).toContain("only 3 of the baseline's launches");
});
