// The search and its confirmation, on a simulated machine whose cores are near or far for seconds.
import { expect, test } from 'vitest';
import { type Cell, isWay } from '../../../src/measure/tune/contender.ts';
import { recoveriesIn, settledAmong } from '../../../src/measure/tune/harvest.ts';
import { seriesOf } from '../../../src/measure/tune/job-use.ts';
import { JobTrial } from '../../../src/measure/tune/job-trial.ts';
import { Tournament } from '../../../src/measure/tune/tournament.ts';
import { seeded } from '../check/simulation.ts';

const SIZES = [1024, 2048, 4096, 8192, 16_384];
const EARLIER = { path: 'earlier.rules', rules: [] };
const SECONDS_OF_A_LAUNCH = 1;

/** A candidate's time over the default's. */
type Cost = (bytes: number, isFar: boolean, launch: number) => number;

async function simulate(
  seed: number,
  costs: Record<string, Cost>,
  { budget = 60, stopAt = Infinity, sizes = SIZES } = {},
) {
  const random = seeded(seed);
  const scatter = (width: number) => Math.exp(width * (random() + random() + random() - 1.5) * 2);
  const cells = sizes.map((bytes): Cell => ({ arena: 'hpcrun', collective: 'bcast', bytes }));
  const entries = Object.keys(costs).map((algorithm) =>
    algorithm === 'earlier' ? EARLIER : { algorithm },
  );
  const tournament = new Tournament(cells, { first: () => entries, variants: () => [] });
  let [launches, isFar] = [0, random() < 0.5];
  const race = async (heats, rounds: number) => {
    if (++launches > stopAt) throw new Error('interrupted');
    if (random() < 0.2) isFar = !isFar;
    // Where a communicator's memory lies shifts a whole launch, and a round may be preempted.
    const times = (cost: number) => {
      const usual = cost * (isFar ? 4 : 1) * scatter(0.03);
      return Array.from(
        { length: rounds },
        () => usual * scatter(0.04) * (random() < 0.03 ? 5 : 1),
      );
    };
    for (const { cell, contenders } of heats) {
      const defaults = times(1);
      for (const one of contenders)
        one.record(
          times(
            costs[isWay(one.entry) ? one.entry.algorithm : 'earlier'](cell.bytes, isFar, launches),
          ),
          defaults,
        );
    }
  };
  const track = { seconds: () => launches * SECONDS_OF_A_LAUNCH, race, tell() {} };
  await tournament.play(track, budget).catch((error: unknown) => {
    if (launches <= stopAt) throw error;
  });
  const wins = tournament.final.wins();
  const rules = wins.map(({ way, bytes }) => `${way.algorithm} ${bytes.least}:${bytes.most}`);
  return { tournament, wins, rules, launches };
}

async function rulesOver(seeds: number, ...rest: [Record<string, Cost>, object?]) {
  const runs = Array.from({ length: seeds }, (_, seed) => simulate(seed + 1, ...rest));
  return (await Promise.all(runs)).map(({ rules }) => rules.join());
}

const count = (found: string[], wanted: string) => found.filter((one) => one === wanted).length;
const twins = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`twin${at}`, () => 1]));

test('100 candidates that equal the default give no rule', async () => {
  expect(count(await rulesOver(100, twins), '')).toBe(100);
});

test('a candidate that was only lucky in the search gives no rule', async () => {
  expect(
    count(await rulesOver(100, { lucky: (_, __, launch) => (launch <= 3 ? 0.5 : 1) }), ''),
  ).toBe(100);
});

test('a candidate that gains in one mood and loses in the other gives no rule', async () => {
  expect(count(await rulesOver(200, { moody: (_, isFar) => (isFar ? 0.5 : 1.2) }), '')).toBe(200);
});

test('a true winner is found among them, for its sizes only', async () => {
  const winner: Cost = (bytes) => (bytes >= 2048 && bytes <= 8192 ? 0.75 : 1.3);
  expect(
    count(await rulesOver(50, { ...twins, winner }), 'winner 2048:8192'),
  ).toBeGreaterThanOrEqual(49);
});

test("the interval holds the true gain, and only the final's launches count", async () => {
  const runs = await Promise.all(
    Array.from({ length: 100 }, (_, seed) =>
      simulate(seed + 1, { winner: () => 0.5 }, { sizes: [8] }),
    ),
  );
  const holding = runs.filter(({ wins: [{ speedup }] }) => speedup.low <= 2 && 2 <= speedup.high);
  expect(holding.length).toBeGreaterThanOrEqual(90);
  expect(runs[0].wins[0].launches).toBe(runs[0].launches - 3);
  expect(runs[0].launches).toBeLessThanOrEqual(60);
});

test('a rule spans neither a loss between two sizes, nor sizes that are far apart', async () => {
  const dented: Cost = (bytes) => (bytes > 2048 && bytes < 4096 ? 1.3 : 0.5);
  expect((await simulate(1, { dented })).rules).toEqual(['dented 1024:2048', 'dented 4096:16384']);
  expect((await simulate(1, { good: () => 0.5 }, { sizes: [8, 4096] })).rules).toEqual([
    'good 8:8',
    'good 4096:4096',
  ]);
});

test('a confirmed rule is withdrawn when it loses later', async () => {
  const costs = { fading: (_, __, launch: number) => (launch === 50 ? 1.3 : 0.5) };
  expect((await simulate(1, costs, { stopAt: 40 })).rules).toEqual(['fading 1024:16384']);
  expect((await simulate(1, costs)).rules).toEqual([]);
});

test('an early interruption keeps nothing, and leaves earlier rules alone', async () => {
  const { tournament, rules } = await simulate(
    1,
    { good: () => 0.5, earlier: () => 3 },
    { stopAt: 5 },
  );
  expect(rules).toEqual([]);
  expect(settledAmong(tournament, 'hpcrun', [], false).size).toBe(0);
});

test('bad earlier rules are named at their worst size, and give way to the defaults', async () => {
  const { tournament, launches } = await simulate(1, {
    slow: () => 2,
    earlier: (bytes) => (bytes === 4096 ? 3 : 1.5),
  });
  expect(recoveriesIn(tournament)).toMatchObject([
    { file: EARLIER.path, bytes: 4096, slowdown: { value: expect.closeTo(3, 0) } },
  ]);
  expect([...settledAmong(tournament, 'hpcrun', [], true)]).toEqual(['bcast']);
  expect(launches).toBeLessThan(15);
});

test('good earlier rules stay when the budget is too short to confirm them again', async () => {
  const { tournament, rules } = await simulate(
    1,
    { good: () => 0.5, earlier: () => 0.5 },
    { budget: 6 },
  );
  expect(rules).toEqual([]);
  expect(settledAmong(tournament, 'hpcrun', [], true).size).toBe(0);
});

test.each([
  [1, 0, 10],
  [0.7, 190, 200],
])(
  'a job whose time the rules multiply by %d is confirmed %d to %d times in 200',
  async (factor, least, most) => {
    let confirmed = 0;
    for (let seed = 1; seed <= 200; seed++) {
      const [random, trial] = [seeded(seed), new JobTrial(() => random() < 0.5)];
      let [seconds, mood] = [0, 1];
      const cost = async (isTuned: boolean) => {
        seconds += 0.5;
        if (random() < 0.1) mood = 5 - mood;
        return mood * (isTuned ? factor : 1) * (1 + 0.1 * random());
      };
      await trial.play(cost, { seconds: () => seconds, tell() {} }, 60);
      confirmed += Number(trial.isConfirmed);
    }
    expect(confirmed).toBeGreaterThanOrEqual(least);
    expect(confirmed).toBeLessThanOrEqual(most);
  },
);

test("a job's profile gives the sizes around those that matter to it", () => {
  const calls = [
    {
      name: 'MPI_Allreduce',
      sizes: [
        { bytes: 0, count: 9 },
        { bytes: 8, count: 1 },
        { bytes: 4096, count: 500 },
      ],
    },
    { name: 'MPI_Alltoall', sizes: [{ bytes: 4096, count: 5 }] },
    { name: 'MPI_Barrier' },
    { name: 'MPI_Send', sizes: [{ bytes: 64, count: 5 }] },
  ];
  expect(seriesOf(calls, 3)).toEqual([
    { name: 'barrier', sizes: [0] },
    { name: 'allreduce', sizes: [4096, 8192] },
    { name: 'alltoall', sizes: [1024, 2048, 4096] },
  ]);
});
