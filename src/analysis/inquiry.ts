// Follows one row from launch to launch, until its answer is clear.
import { type Evidence, FEWEST_TO_SUSPECT } from './evidence.ts';
import type { Ratio } from './paired.ts';
import { SLACK, type Verdict } from './verdict.ts';

/** A row that has passed and may yet prove an improvement gets so many launches to do it. */
const MOST_FOR_A_GAIN = 20;

export interface Terms {
  /** The ratio of costs beyond which it is a regression. */
  limit: number;
  /** This row's share of the check's risk of a false alarm. */
  risk: number;
  /** How many fresh launches must repeat a regression. */
  confirmations: number;
}

export interface Look {
  rounds: number;
  /** What may count against the code, from that round on. */
  against(firstRound: number): Evidence;
  /** What may count for it. */
  inFavour: Evidence;
}

export class Inquiry {
  verdict: Verdict | 'improvement' = 'inconclusive';
  /** The one that the verdict rests on. */
  ratio: Ratio | undefined;
  isOpen = true;
  readonly #terms: Terms;
  #suspectedAt: number | undefined;

  constructor(terms: Terms) {
    this.#terms = { ...terms, limit: terms.limit + SLACK };
  }

  get isSuspect(): boolean {
    return this.#suspectedAt !== undefined;
  }

  consider(look: Look): void {
    if (!this.isOpen) return;
    const { count, ratio } = look.inFavour;
    const hasPassed = ratio.isInterval && ratio.high <= this.#terms.limit;
    if (hasPassed) this.#pass(ratio, count);
    else if (this.verdict === 'pass') this.isOpen = false;
    else this.#pursue(look);
  }

  #pass(ratio: Ratio, count: number): void {
    const { limit } = this.#terms;
    this.ratio = ratio;
    this.verdict = ratio.high * limit < 1 ? 'improvement' : 'pass';
    this.isOpen = this.verdict === 'pass' && ratio.value * limit < 1 && count < MOST_FOR_A_GAIN;
  }

  #pursue(look: Look): void {
    const { limit, risk, confirmations } = this.#terms;
    const whole = look.against(0);
    const isBeyond = whole.count >= FEWEST_TO_SUSPECT && whole.ratio.low > limit;
    if (isBeyond) this.#suspectedAt ??= look.rounds;
    if (this.#suspectedAt === undefined) return;
    const fresh = look.against(this.#suspectedAt);
    if (fresh.count < confirmations) return;
    if (fresh.ratio.value <= limit) this.#suspectedAt = undefined;
    else if (isBeyond && whole.ratio.isInterval && whole.hasGrown(risk)) {
      this.verdict = 'regression';
      this.ratio = whole.ratio;
      this.isOpen = false;
    }
  }
}
