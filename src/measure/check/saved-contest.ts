// A job against the launches that a baseline has saved of it.
import { type Evidence, independentEvidence } from '../../analysis/evidence.ts';
import { Inquiry } from '../../analysis/inquiry.ts';
import type { Ratio } from '../../analysis/paired.ts';
import type { Contest } from './contest.ts';
import type { GaugedReading, GaugedSubject } from './gauge.ts';
import { withoutHostsDoing } from './host-rows.ts';
import {
  chooseReference,
  driftOf,
  explainDifference,
  type Reference,
  type Standing,
  standingOf,
} from './machine-state.ts';
import type { CheckRow } from './result.ts';
import { explainOpen, type Gate, inconclusive, measuredRow, termsFor, withChange } from './rows.ts';
import { costOf, type Figure, valuesOf } from './subject.ts';

/** More than in a paired contest, where a burst of noise hits both sides. */
const CONFIRMATIONS = 8;
const FEWEST_TO_PASS = 5;
/** The baseline's own uncertainty stays, however many more there are. */
const MOST_LAUNCHES = 100;
const ON_SHARED_MACHINES = 'on a shared machine, use --against';

/** `against` a launch counts if the machine was no slower, and `inFavour` if it was no faster. */
type Use = 'against' | 'inFavour' | 'shown';
const ALSO_COUNTED: Record<Use, Standing[]> = {
  against: ['faster'],
  inFavour: ['slower'],
  shown: [],
};

export class SavedContest implements Contest {
  readonly fewestRounds = 13;
  readonly owedRounds = 1;
  readonly #gate: Gate;
  readonly #subject: GaugedSubject;
  readonly #saved: readonly GaugedReading[];
  readonly #readings: GaugedReading[] = [];
  readonly #figures: Figure[];
  readonly #inquiries = new Map<Figure, Inquiry>();
  /** A row stays as it was when its answer became clear. */
  readonly #settled = new Map<Figure, CheckRow>();
  #reference: Reference = { starved: 0, trip: 0 };
  #drift = 1;

  constructor(gate: Gate, subject: GaugedSubject, saved: readonly GaugedReading[]) {
    this.#gate = gate;
    this.#subject = subject;
    this.#saved = saved;
    this.#figures = subject.figures.filter(({ quantity }) => quantity !== 'call');
    const known = this.#figures.filter(({ name }) => valuesOf(saved, name).length > 0);
    for (const figure of known)
      this.#inquiries.set(figure, new Inquiry(termsFor(figure, gate, known.length, CONFIRMATIONS)));
  }

  isOpen(): boolean {
    const launches = this.#readings.length;
    const isUnclear = [...this.#inquiries.values()].some(({ isOpen }) => isOpen);
    return launches === 0 || (isUnclear && launches < MOST_LAUNCHES);
  }

  async playRound(): Promise<void> {
    this.#readings.push(await this.#subject.launch());
    const [saved = [], present = []] = [this.#saved, this.#readings].map((readings) =>
      readings.map(({ state }) => state),
    );
    this.#reference = chooseReference(saved, present);
    this.#drift = driftOf(saved, present);
    for (const [figure, inquiry] of this.#inquiries) {
      if (!inquiry.isOpen) continue;
      inquiry.consider({
        rounds: this.#readings.length,
        against: (firstRound) => this.#evidence(figure, 'against', firstRound),
        inFavour: this.#evidence(figure, 'inFavour'),
      });
      if (!inquiry.isOpen) this.#settled.set(figure, this.#row(figure));
    }
  }

  /** A count, say, which the machine's speed does not touch. */
  #isExact({ name }: Figure): boolean {
    return [this.#saved, this.#readings].every((some) => new Set(valuesOf(some, name)).size === 1);
  }

  #counted(figure: Figure, use: Use, firstRound = 0): { now: number[]; before: number[] } {
    const isExact = this.#isExact(figure);
    // A slower machine may move a ratio either way.
    const others = figure.quantity === 'ratio' ? [] : ALSO_COUNTED[use];
    const values = (readings: readonly GaugedReading[], standings: Standing[]): number[] =>
      valuesOf(
        readings.filter(
          ({ state }) => isExact || standings.includes(standingOf(state, this.#reference)),
        ),
        figure.name,
      );
    return {
      now: values(this.#readings.slice(firstRound), ['alike', ...others]),
      before: values(this.#saved, ['alike']),
    };
  }

  #evidence(figure: Figure, use: Use, firstRound = 0): Evidence {
    const { now, before } = this.#counted(figure, use, firstRound);
    const costs = (values: number[]): number[] => values.map((value) => costOf(value, figure));
    const evidence = independentEvidence(costs(now), costs(before));
    const { value, low, high, isInterval } = evidence.ratio;
    // Whatever the machine's drift could explain counts neither way.
    const drift = figure.quantity === 'ratio' || this.#isExact(figure) ? 1 : this.#drift;
    const ratio: Ratio = {
      value,
      low: low / Math.max(1, drift),
      high: high / Math.min(1, drift),
      isInterval: isInterval && now.length >= FEWEST_TO_PASS,
    };
    return { ...evidence, ratio };
  }

  #explainOpen(inquiry: Inquiry, ratio: Ratio, figure: Figure): string {
    const states = this.#readings.map(({ state }) => state);
    const difference = explainDifference(states, this.#reference);
    if (difference) return `${difference}; ${ON_SHARED_MACHINES}`;
    if (this.#drift !== 1 && figure.quantity !== 'ratio' && ratio.isInterval && !inquiry.isSuspect)
      return `arithmetic takes ${this.#drift.toFixed(2)} times as long on this machine as when the baseline was saved, which widens the interval; ${ON_SHARED_MACHINES}`;
    return this.#readings.length < MOST_LAUNCHES
      ? explainOpen(inquiry, ratio)
      : `the launches scatter too widely for this bound; raise --threshold, or use --against`;
  }

  #row(figure: Figure): CheckRow {
    const inquiry = this.#inquiries.get(figure);
    const all = [this.#readings, this.#saved].map((some) => valuesOf(some, figure.name));
    const unjudged = measuredRow(this.#gate, figure, all[0] ?? [], all[1]);
    if (!inquiry) return inconclusive(unjudged, 'it is not in the baseline; add it with --save');
    const { verdict } = inquiry;
    const uses = { regression: 'against', inconclusive: 'shown' } as const;
    const use = verdict === 'regression' || verdict === 'inconclusive' ? uses[verdict] : 'inFavour';
    const { now, before } = this.#counted(figure, use);
    const ratio = inquiry.ratio ?? this.#evidence(figure, use).ratio;
    const row =
      now.length > 0 ? withChange(measuredRow(this.#gate, figure, now, before), ratio) : unjudged;
    return verdict === 'inconclusive'
      ? inconclusive(row, this.#explainOpen(inquiry, ratio, figure))
      : { ...row, verdict };
  }

  rows(): CheckRow[] {
    return withoutHostsDoing(
      this.#figures.map((figure) => this.#settled.get(figure) ?? this.#row(figure)),
    );
  }
}
