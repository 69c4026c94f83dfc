// The ratio of two independent sets of times.
import { median } from './paired.ts';

export interface Ratio {
  value: number;
  low: number;
  high: number;
  /** With too few samples for a 95% interval, `low` and `high` are the extreme ratios. */
  isInterval: boolean;
}

const TAIL = 0.025;
/** Keeps the work small. Fewer samples only widen the interval. */
const MOST_SAMPLES = 100;

/** Evenly spaced quantiles. */
function thinned(samples: readonly number[]): readonly number[] {
  if (samples.length <= MOST_SAMPLES) return samples;
  const sorted = samples.toSorted((a, b) => a - b);
  const step = sorted.length / MOST_SAMPLES;
  return Array.from(
    { length: MOST_SAMPLES },
    (_, at) => sorted[Math.floor((at + 0.5) * step)] ?? 0,
  );
}

/** How many orders of n and m values give each Mann-Whitney U: a Gaussian binomial's coefficients. */
function ordersByU(n: number, m: number): bigint[] {
  const orders = Array.from({ length: n * m + 1 }, (_, u): bigint => (u === 0 ? 1n : 0n));
  const add = (u: number, more: bigint): void => {
    orders[u] = (orders[u] ?? 0n) + more;
  };
  for (let i = 1; i <= n; i++) {
    for (let u = i * m; u >= m + i; u--) add(u, -(orders[u - m - i] ?? 0n));
    for (let u = i; u <= i * m; u++) add(u, orders[u - i] ?? 0n);
  }
  return orders;
}

const criticalValues = new Map<string, number>();

/** The greatest U that chance reaches or undercuts at most once in 40 times; -1 if there is none. */
function criticalU(n: number, m: number): number {
  const key = `${n} ${m}`;
  const known = criticalValues.get(key);
  if (known !== undefined) return known;
  const orders = ordersByU(n, m);
  const all = orders.reduce((sum, count) => sum + count);
  let below = 0n;
  const critical = orders.findIndex((count) => (below += count) * BigInt(1 / TAIL) > all) - 1;
  criticalValues.set(key, critical);
  return critical;
}

/**
 * The Hodges-Lehmann estimate on logarithms, with the Mann-Whitney test's 95% interval, which
 * assumes no distribution. Both sets need a sample, and all samples must be above 0.
 */
export function independentRatio(above: readonly number[], below: readonly number[]): Ratio {
  const [tops, bottoms] = [thinned(above), thinned(below)];
  const logs = Float64Array.from(
    tops.flatMap((top) => bottoms.map((bottom) => Math.log(top / bottom))),
  ).toSorted();
  // One value says nothing of its side's noise.
  const critical =
    Math.min(tops.length, bottoms.length) > 1 ? criticalU(tops.length, bottoms.length) : -1;
  const dropped = Math.max(critical, 0);
  return {
    value: Math.exp(median([...logs])),
    low: Math.exp(logs[dropped] ?? Number.NaN),
    high: Math.exp(logs.at(-1 - dropped) ?? Number.NaN),
    isInterval: critical >= 0,
  };
}
