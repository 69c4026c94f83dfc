// test/benchmarks/check-simulation.mjs runs the same with more seeds.
import { describe, expect, test } from 'vitest';
import { checkAgainst, checkBaseline, NOISY, QUIET, tally } from './simulation.ts';

const firstRowBy = (factor: number) => (row: number) => (row === 0 ? factor : 1);

describe('against a revision', () => {
  test('unchanged code with 20 noisy rows fails at most 1 check in 100', async () => {
    const { regression } = await tally(400, NOISY, (machine) => checkAgainst(machine, 20));
    expect(regression).toBeLessThanOrEqual(4);
  });

  test('so does it with no threshold to hide behind', async () => {
    const { regression } = await tally(300, NOISY, (machine) =>
      checkAgainst(machine, 20, undefined, { threshold: 0 }),
    );
    expect(regression).toBeLessThanOrEqual(3);
  });

  test('25% is caught in 9 of 10 noisy checks, and never passes', async () => {
    const counts = await tally(200, NOISY, (machine) => checkAgainst(machine, 1, firstRowBy(1.25)));
    expect(counts.regression).toBeGreaterThanOrEqual(180);
    expect(counts.pass).toBe(0);
  });
});

describe('against a baseline', () => {
  test('unchanged code with 20 noisy rows does not fail', async () => {
    expect((await tally(20, NOISY, (machine) => checkBaseline(machine, 20))).regression).toBe(0);
  });

  test.each([
    ['is slower', { speed: 1.5 }, /arithmetic takes 1\.\d+ times as long/],
    ['is busy', { starved: 0.4 }, /waited for a processor 40% of the time/],
  ])('a machine that %s is no regression, and the row says so', async (_, change, reason) => {
    const { regression } = await tally(10, QUIET, async (machine) => {
      const result = await checkBaseline(machine, 1, undefined, () =>
        Object.assign(machine, change),
      );
      expect(result.rows[0].reason).toMatch(reason);
      return result;
    });
    expect(regression).toBe(0);
  });

  test('a faster machine lets no regression pass', async () => {
    const { pass } = await tally(10, QUIET, (machine) =>
      checkBaseline(machine, 1, firstRowBy(1.3), () => (machine.speed /= 1.3)),
    );
    expect(pass).toBe(0);
  });
});

describe.each([
  ['a revision', checkAgainst],
  ['a baseline', checkBaseline],
])('against %s on a quiet machine', (_, check) => {
  test('unchanged code passes 9 checks in 10', async () => {
    expect((await tally(100, QUIET, (machine) => check(machine, 1))).pass).toBeGreaterThanOrEqual(
      90,
    );
  });

  test('one row of 5 that is twice as slow always fails, and alone', async () => {
    const { regression } = await tally(10, QUIET, async (machine) => {
      const result = await check(machine, 5, firstRowBy(2));
      expect(result.rows.filter(({ verdict }) => verdict === 'regression')).toHaveLength(1);
      return result;
    });
    expect(regression).toBe(10);
  });

  test('twice as quick is an improvement', async () => {
    const { pass } = await tally(10, QUIET, async (machine) => {
      const result = await check(machine, 1, firstRowBy(0.5));
      expect(result.rows[0].verdict).toBe('improvement');
      return result;
    });
    expect(pass).toBe(10);
  });
});
