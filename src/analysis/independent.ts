// The ratio of two independent sets of times.
import { type Ratio, USUAL_TAIL } from './paired.ts';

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

const chancesBySizes = new Map<string, Float64Array>();

/** Of each U or a smaller one. */
function chancesOfU(n: number, m: number): Float64Array {
  const key = `${n} ${m}`;
  const known = chancesBySizes.get(key);
  if (known) return known;
  const orders = ordersByU(n, m);
  const all = Number(orders.reduce((sum, count) => sum + count));
  let below = 0n;
  const chances = Float64Array.from(orders, (count) => Number((below += count)) / all);
  chancesBySizes.set(key, chances);
  return chances;
}

/**
 * The Hodges-Lehmann estimate, with the Mann-Whitney test's interval, which assumes no
 * distribution. Both sets need a sample, and all samples must be above 0.
 */
export function independentRatio(
  above: readonly number[],
  below: readonly number[],
  tail = USUAL_TAIL,
): Ratio {
  const [tops, bottoms] = [thinned(above), thinned(below)];
  const ratios = new Float64Array(tops.length * bottoms.length);
  let filled = 0;
  for (const top of tops) for (const bottom of bottoms) ratios[filled++] = top / bottom;
  const sorted = ratios.toSorted();
  const at = (index: number): number => sorted.at(index) ?? Number.NaN;
  // One value says nothing of its side's noise.
  const critical =
    Math.min(tops.length, bottoms.length) > 1
      ? chancesOfU(tops.length, bottoms.length).findIndex((chance) => chance > tail) - 1
      : -1;
  const dropped = Math.max(critical, 0);
  const middle = (sorted.length - 1) / 2;
  return {
    value: Math.sqrt(at(Math.floor(middle)) * at(Math.ceil(middle))),
    low: at(dropped),
    high: at(-1 - dropped),
    isInterval: critical >= 0,
  };
}
