// Which launches may be set against a baseline's, and what they say of a figure.
import { type Evidence, independentEvidence } from '../../analysis/evidence.ts';
import type { Ratio } from '../../analysis/paired.ts';
import type { GaugedReading } from './gauge.ts';
import {
  chooseReference,
  driftOf,
  explainDifference,
  type Standing,
  standingOf,
} from './machine-state.ts';
import { costOf, type Figure, valuesOf } from './subject.ts';

const FEWEST_FOR_AN_INTERVAL = 5;

/** `against` a launch counts if the machine was no slower, and `inFavour` if it was no faster. */
export type Use = 'against' | 'inFavour' | 'shown';
const ALSO_COUNTED: Record<Use, Standing[]> = {
  against: ['faster'],
  inFavour: ['slower'],
  shown: [],
};

interface Placed extends GaugedReading {
  standing: Standing;
}

export interface Samples {
  now: number[];
  before: number[];
}

function hasManyDigits(value = 0): boolean {
  return value >= 100 || Number(value.toPrecision(2)) !== value;
}

/** Of the launches so far. The next launch needs a new one. */
export class SavedComparison {
  /** Undefined if most launches met the machine as it was. */
  readonly difference: string | undefined;
  readonly #drift: number;
  readonly #saved: Placed[];
  readonly #present: Placed[];

  constructor(
    saved: readonly GaugedReading[],
    present: readonly GaugedReading[],
    threshold: number,
  ) {
    const [before, now] = [saved.map(({ state }) => state), present.map(({ state }) => state)];
    const reference = chooseReference(before, now);
    const place = (one: GaugedReading): Placed => ({
      ...one,
      standing: standingOf(one.state, reference),
    });
    this.#saved = saved.map(place);
    this.#present = present.map(place);
    this.#drift = driftOf(before, now, threshold);
    this.difference = explainDifference(now, reference);
  }

  all({ name }: Figure): Samples {
    return { now: valuesOf(this.#present, name), before: valuesOf(this.#saved, name) };
  }

  /** A count, say, which the machine's speed does not touch. A time with few digits only seems so. */
  #isExact(figure: Figure): boolean {
    const { now, before } = this.all(figure);
    if (![now, before].every((some) => some.every((value) => value === some[0]))) return false;
    return now[0] === before[0] || [now[0], before[0]].some(hasManyDigits);
  }

  /** How much of the figure's change the machine's speed could explain. */
  driftFor(figure: Figure): number {
    return figure.quantity === 'ratio' || this.#isExact(figure) ? 1 : this.#drift;
  }

  counted(figure: Figure, use: Use, firstRound = 0): Samples {
    const isExact = this.#isExact(figure);
    // A slower machine may move a ratio either way.
    const others = figure.quantity === 'ratio' ? [] : ALSO_COUNTED[use];
    const values = (readings: readonly Placed[], standings: Standing[]): number[] =>
      valuesOf(
        readings.filter(({ standing }) => isExact || standings.includes(standing)),
        figure.name,
      );
    return {
      now: values(this.#present.slice(firstRound), ['alike', ...others]),
      before: values(this.#saved, ['alike']),
    };
  }

  evidence(figure: Figure, use: Use, firstRound = 0): Evidence {
    const { now, before } = this.counted(figure, use, firstRound);
    const costs = (values: number[]): number[] => values.map((value) => costOf(value, figure));
    const evidence = independentEvidence(costs(now), costs(before));
    const { value, low, high, isInterval } = evidence.ratio;
    // Whatever the machine's drift could explain counts neither way.
    const drift = this.driftFor(figure);
    const ratio: Ratio = {
      value,
      low: low / Math.max(1, drift),
      high: high / Math.min(1, drift),
      isInterval: isInterval && now.length >= FEWEST_FOR_AN_INTERVAL,
    };
    return { ...evidence, ratio };
  }
}
