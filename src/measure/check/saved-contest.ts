// A job against the launches that a baseline has saved of it.
import { Inquiry } from '../../analysis/inquiry.ts';
import type { Ratio } from '../../analysis/paired.ts';
import type { Contest } from './contest.ts';
import type { GaugedReading, GaugedSubject } from './gauge.ts';
import { withoutHostsDoing } from './host-rows.ts';
import type { CheckRow } from './result.ts';
import { explainOpen, type Gate, inconclusive, measuredRow, termsFor, withChange } from './rows.ts';
import { SavedComparison, type Use } from './saved-comparison.ts';
import { type Figure, valuesOf } from './subject.ts';

/** More than in a paired contest, where a burst of noise hits both sides. */
const CONFIRMATIONS = 8;
/** The baseline's own uncertainty stays, however many more there are. */
const MOST_LAUNCHES = 100;
/** With fewer, even a tenfold change may never be told from chance. */
const FEWEST_SAVED = 5;
const ON_SHARED_MACHINES = 'on a shared machine, use --against';
const BEHIND_THE_VERDICT: Record<Inquiry['verdict'], Use> = {
  regression: 'against',
  inconclusive: 'shown',
  pass: 'inFavour',
  improvement: 'inFavour',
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
  #comparison: SavedComparison;

  constructor(gate: Gate, subject: GaugedSubject, saved: readonly GaugedReading[]) {
    this.#gate = gate;
    this.#subject = subject;
    this.#saved = saved;
    this.#comparison = new SavedComparison(saved, [], gate.threshold);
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
    const rounds = this.#readings.push(await this.#subject.launch());
    const comparison = new SavedComparison(this.#saved, this.#readings, this.#gate.threshold);
    this.#comparison = comparison;
    for (const [figure, inquiry] of this.#inquiries) {
      if (!inquiry.isOpen) continue;
      inquiry.consider({
        rounds,
        against: (firstRound) => comparison.evidence(figure, 'against', firstRound),
        inFavour: comparison.evidence(figure, 'inFavour'),
      });
      if (!inquiry.isOpen) this.#settled.set(figure, this.#row(figure));
    }
  }

  #explainOpen(inquiry: Inquiry, ratio: Ratio, figure: Figure): string {
    const { difference } = this.#comparison;
    if (difference) return `${difference}; ${ON_SHARED_MACHINES}`;
    const usable = this.#comparison.counted(figure, 'shown').before.length;
    if (usable < FEWEST_SAVED && this.#readings.length >= this.fewestRounds)
      return `only ${usable} of the baseline's launches met the machine in one state; save it again with a larger --budget`;
    const drift = this.#comparison.driftFor(figure);
    if (drift !== 1 && ratio.isInterval && !inquiry.isSuspect)
      return `arithmetic takes ${drift.toFixed(2)} times as long on this machine as when the baseline was saved, which widens the interval; ${ON_SHARED_MACHINES}`;
    return this.#readings.length < MOST_LAUNCHES
      ? explainOpen(inquiry, ratio)
      : 'the launches scatter too widely for this bound; raise --threshold, or use --against';
  }

  #row(figure: Figure): CheckRow {
    const inquiry = this.#inquiries.get(figure);
    const all = this.#comparison.all(figure);
    const unjudged = measuredRow(this.#gate, figure, all.now, all.before);
    if (!inquiry) return inconclusive(unjudged, 'it is not in the baseline; add it with --save');
    const { verdict } = inquiry;
    const use = BEHIND_THE_VERDICT[verdict];
    const { now, before } = this.#comparison.counted(figure, use);
    const ratio = inquiry.ratio ?? this.#comparison.evidence(figure, use).ratio;
    const row = ratio.isInterval
      ? withChange(measuredRow(this.#gate, figure, now, before), ratio)
      : unjudged;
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
