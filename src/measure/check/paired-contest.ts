// A job in the working tree against the same job in another revision, launched in turn.
import { type Evidence, pairedEvidence } from '../../analysis/evidence.ts';
import { Inquiry } from '../../analysis/inquiry.ts';
import type { Contest } from './contest.ts';
import type { CheckRow } from './result.ts';
import { explainOpen, type Gate, inconclusive, measuredRow, termsFor, withChange } from './rows.ts';
import { costOf, type Figure, type Subject } from './subject.ts';

const CONFIRMATIONS = 3;

interface Pairs {
  figure: Figure;
  inquiry: Inquiry;
  values: number[];
  base: number[];
}

function evidenceOf({ figure, values, base }: Pairs, firstRound = 0): Evidence {
  const costs = (some: number[]): number[] =>
    some.slice(firstRound).map((value) => costOf(value, figure));
  return pairedEvidence(costs(values), costs(base));
}

export class PairedContest implements Contest {
  readonly fewestRounds = 8;
  readonly owedRounds = 1;
  readonly #gate: Gate;
  readonly #sides: { current: Subject; base: Subject };
  readonly #random: () => number;
  readonly #pairs: Pairs[];

  constructor(gate: Gate, sides: { current: Subject; base: Subject }, random = Math.random) {
    this.#gate = gate;
    this.#sides = sides;
    this.#random = random;
    const figures = sides.current.figures.filter(
      ({ quantity }) => quantity !== 'ratio' && quantity !== 'host',
    );
    this.#pairs = figures.map((figure) => ({
      figure,
      inquiry: new Inquiry(termsFor(figure, gate, figures.length, CONFIRMATIONS)),
      values: [],
      base: [],
    }));
  }

  isOpen(): boolean {
    return this.#pairs.some(({ inquiry }) => inquiry.isOpen);
  }

  async playRound(): Promise<void> {
    const open = this.#pairs.filter(({ inquiry }) => inquiry.isOpen);
    const wanted = new Set(open.map(({ figure }) => figure.name));
    const { current, base } = this.#sides;
    const baseFirst = this.#random() < 0.5 ? await base.launch(wanted) : undefined;
    const now = await current.launch(wanted);
    const before = baseFirst ?? (await base.launch(wanted));
    for (const pairs of open) {
      const [value, baseValue] = [now, before].map(({ values }) => values.get(pairs.figure.name));
      if (value === undefined || baseValue === undefined) continue;
      pairs.values.push(value);
      pairs.base.push(baseValue);
      pairs.inquiry.consider({
        rounds: pairs.values.length,
        against: (firstRound) => evidenceOf(pairs, firstRound),
        inFavour: evidenceOf(pairs),
      });
    }
  }

  rows(): CheckRow[] {
    return this.#pairs.map((pairs) => {
      const { figure, inquiry, values, base } = pairs;
      const ratio = inquiry.ratio ?? evidenceOf(pairs).ratio;
      const row = withChange(measuredRow(this.#gate, figure, values, base), ratio);
      return inquiry.verdict === 'inconclusive'
        ? inconclusive(row, explainOpen(inquiry, ratio))
        : { ...row, verdict: inquiry.verdict };
    });
  }
}
