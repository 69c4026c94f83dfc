// What the launches so far say of a cost, in a way that may be asked again after every launch.
import { independentRatio } from './independent.ts';
import { medianRatio, type Ratio } from './paired.ts';
import { sum } from './sums.ts';

/** For one look. Over a hundred looks, each end of the interval then errs about once in 20 rows. */
const TAIL = 0.01;
/** How often a slower side might lose a round: always, nearly always, or mostly. */
const BETS = [1, 0.9, 0.75];

export const FEWEST_TO_SUSPECT = 5;

export interface Evidence {
  count: number;
  /** New cost over old. */
  ratio: Ratio;
  /** For a cost that has not grown, the chance that any look ever says yes is at most `risk`. */
  hasGrown(risk: number): boolean;
}

/**
 * A coin decides which side of a round goes first, so with equal sides each round is a fair bet,
 * whatever the machine does. Ville's inequality bounds what any way of betting can ever win.
 */
export function pairedEvidence(costs: readonly number[], before: readonly number[]): Evidence {
  const wealth = (): number => {
    const signs = costs.map((cost, round) => Math.sign(cost - (before[round] ?? cost)));
    const winnings = (bet: number): number =>
      signs.reduce((stake, sign) => stake * (1 + sign * (2 * bet - 1)), 1);
    return sum(BETS, winnings) / BETS.length;
  };
  return {
    count: costs.length,
    ratio: medianRatio(costs, before, TAIL),
    hasGrown: (risk) => wealth() * risk >= 1,
  };
}

/** The looks share the risk: their parts, from the first that counts, add up to 1. */
export function independentEvidence(costs: readonly number[], before: readonly number[]): Evidence {
  const count = costs.length;
  return {
    count,
    ratio: independentRatio(costs, before, TAIL),
    hasGrown(risk) {
      const part = FEWEST_TO_SUSPECT / (count * (count + 1));
      const { low, isInterval } = independentRatio(costs, before, risk * part);
      return isInterval && low > 1;
    },
  };
}
