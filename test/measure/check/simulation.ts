// A machine as noisy as the 2-core VM of docs/performance.md, with a clock of its own.
import { RISK, verdictOfRows } from '../../../src/measure/check/check.ts';
import { nextToPlay } from '../../../src/measure/check/contest.ts';
import { PairedContest } from '../../../src/measure/check/paired-contest.ts';
import { FOR_A_BASELINE, Sampling } from '../../../src/measure/check/sampling.ts';
import { SavedContest } from '../../../src/measure/check/saved-contest.ts';

export function seeded(seed: number) {
  let state = (Math.imul(seed + 1, 48_271) >>> 0) % 2_147_483_647 || 1;
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  for (let warm = 0; warm < 5; warm++) next();
  return next;
}

/**
 * `farShare` of the time the two cores share no cache, for some `farSeconds` on end. `burstShare`
 * of the launches meet a neighbour's burst. `drift` is the speed's random walk in a minute.
 */
export const NOISY = { jitter: 0.05, farShare: 0.2, farSeconds: 5, burstShare: 0.3, drift: 0.15 };
export const QUIET = { jitter: 0.02, farShare: 0.05, farSeconds: 3, burstShare: 0.1, drift: 0.02 };

const LAUNCH_SECONDS = 0.7;

export class Machine {
  seconds = 0;
  starved = 0;
  speed = 1;
  isFar = false;
  readonly noise;
  readonly random;

  constructor(noise, seed: number) {
    this.noise = noise;
    this.random = seeded(seed);
  }

  scatter(width: number) {
    const normal = Math.sqrt(-2 * Math.log(this.random())) * Math.cos(2 * Math.PI * this.random());
    return Math.exp(width * normal);
  }

  burst() {
    return this.random() < this.noise.burstShare ? 1 + this.random() ** 2 : 1;
  }

  pass(seconds: number) {
    const { farShare, farSeconds, drift } = this.noise;
    const stay = this.isFar ? farSeconds : (farSeconds * (1 - farShare)) / farShare;
    if (this.random() < seconds / stay) this.isFar = !this.isFar;
    this.speed *= this.scatter(drift * Math.sqrt(seconds / 60));
    this.seconds += seconds;
  }

  gauge() {
    return {
      trip: (this.isFar ? 450 : 95) * this.scatter(0.12),
      step: this.speed * this.burst() * this.scatter(0.01),
    };
  }

  /** `rows` of every kind: from arithmetic alone to 4 times as slow when far; each fifth is bimodal by itself. */
  subject(rows: number, slowdown = (_row: number) => 1) {
    const figures = Array.from({ length: rows }, (_, row) => ({
      name: `row ${row}`,
      quantity: 'time' as const,
      unit: 's',
      better: 'lower' as const,
    }));
    const valueOf = (row: number) =>
      slowdown(row) *
      this.speed *
      this.burst() *
      this.scatter(this.noise.jitter) *
      (1 + 3 * this.starved) *
      (this.isFar ? 1.3 + 0.9 * (row % 4) : 1) *
      (row % 5 === 4 && this.random() < 0.5 ? 2.3 : 1);
    const launch = () => {
      const before = this.gauge();
      this.pass(LAUNCH_SECONDS / 2);
      const values = new Map(figures.map(({ name }, row) => [name, valueOf(row)]));
      this.pass(LAUNCH_SECONDS / 2);
      const after = this.gauge();
      const { starved } = this;
      const step = Math.sqrt(before.step * after.step);
      const state = { starved, tripBefore: before.trip, tripAfter: after.trip, step };
      return Promise.resolve({ values, starved, state });
    };
    return { figures, launch };
  }

  async play(contest, budget = 60) {
    const turns = { contest, rounds: 0, seconds: 0 };
    while (nextToPlay([turns], budget - turns.seconds)) {
      const begun = this.seconds;
      await contest.playRound();
      turns.rounds++;
      turns.seconds += this.seconds - begun;
    }
    const rows = contest.rows();
    return { rows, verdict: verdictOfRows(rows), rounds: turns.rounds };
  }
}

export const GATE = { job: 'job', threshold: 0.1, risk: RISK };

export function checkAgainst(machine: Machine, rows: number, slowdown?, gate = {}) {
  const sides = { base: machine.subject(rows), current: machine.subject(rows, slowdown) };
  return machine.play(new PairedContest({ ...GATE, ...gate }, sides, machine.random));
}

/** `meanwhile` may change the machine between the saving and the check. */
export async function checkBaseline(machine: Machine, rows: number, slowdown?, meanwhile?) {
  const saving = new Sampling(GATE, machine.subject(rows), FOR_A_BASELINE);
  await machine.play(saving);
  machine.pass(120);
  meanwhile?.();
  return machine.play(new SavedContest(GATE, machine.subject(rows, slowdown), saving.readings));
}

/** How many of so many checks, each with its own seed, gave each verdict. */
export async function tally(checks: number, noise, check) {
  const counts = { pass: 0, regression: 0, inconclusive: 0 };
  for (let seed = 0; seed < checks; seed++)
    counts[(await check(new Machine(noise, seed))).verdict]++;
  return counts;
}
