export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const CONFIDENCE = 0.95;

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

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** How many samples can go from each end: the count below the true median is Binomial(n, 1/2). */
function droppableFromEachEnd(samples: number): number {
  let probability = 0.5 ** samples;
  let tail = probability;
  let dropped = 0;
  for (;;) {
    probability *= (samples - dropped) / (dropped + 1);
    tail += probability;
    if (!(probability > 0) || tail > (1 - CONFIDENCE) / 2) return dropped;
    dropped++;
  }
}

/**
 * The median ratio of paired samples, with the sign test's 95% interval, which assumes no
 * distribution. Below 6 samples the interval is their range, and less sure.
 */
export function medianRatio(above: readonly number[], below: readonly number[]): Estimate {
  const ratios = ascending(above.map((value, round) => value / (below[round] ?? Number.NaN)));
  const dropped = droppableFromEachEnd(ratios.length);
  return {
    value: median(ratios),
    low: ratios[dropped] ?? Number.NaN,
    high: ratios.at(-1 - dropped) ?? Number.NaN,
  };
}
