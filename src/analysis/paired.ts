export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Ratio extends Estimate {
  /** With too few samples for an interval, `low` and `high` are the extreme ratios. */
  isInterval: boolean;
}

/** The chance, for each end of an interval, that the truth lies beyond it. */
export const USUAL_TAIL = 0.025;

function ascending(values: readonly number[]): number[] {
  return values.toSorted((a, b) => a - b);
}

export function median(values: readonly number[]): number {
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  return (
    ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2
  );
}

/** Half the distance between the quartiles. */
export function spreadOf(values: readonly number[]): number {
  const sorted = ascending(values);
  const half = Math.ceil(sorted.length / 2);
  return (median(sorted.slice(-half)) - median(sorted.slice(0, half))) / 2;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** How many samples can go from each end: the count below the true median is Binomial(n, 1/2). */
function droppableFromEachEnd(samples: number, mostTail: number): number {
  // As a logarithm, since 0.5 to the power of some thousand is 0.
  let logChance = samples * Math.log(0.5);
  let tail = Math.exp(logChance);
  let dropped = 0;
  for (;;) {
    logChance += Math.log((samples - dropped) / (dropped + 1));
    tail += Math.exp(logChance);
    if (dropped >= samples || tail > mostTail) return dropped;
    dropped++;
  }
}

/** The median ratio of paired samples, with the sign test's interval, which assumes no distribution. */
export function medianRatio(
  above: readonly number[],
  below: readonly number[],
  tail = USUAL_TAIL,
): Ratio {
  const ratios = ascending(above.map((value, round) => value / (below[round] ?? Number.NaN)));
  const dropped = droppableFromEachEnd(ratios.length, tail);
  return {
    value: median(ratios),
    low: ratios[dropped] ?? Number.NaN,
    high: ratios.at(-1 - dropped) ?? Number.NaN,
    isInterval: 0.5 ** ratios.length <= tail,
  };
}
