// The first stage: a few launches thin the candidates out. They prove nothing.
import { groupedBy } from '../../base/grouped.ts';
import type { Way } from '../../settings/selection/rule.ts';
import { type Cell, Contender, type Entry, isWay, LEAST_GAIN } from './contender.ts';

const LAUNCHES_EACH = 3;
const FINALISTS_IN_A_CELL = 2;

export interface Candidates {
  first(cell: Cell): Entry[];
  variants(way: Way, ratio: number, cell: Cell): Way[];
}

export class Search {
  readonly contenders: Contender[];
  readonly #candidates: Candidates;
  readonly #varied = new Set<Contender>();

  constructor(cells: readonly Cell[], candidates: Candidates) {
    this.#candidates = candidates;
    this.contenders = cells.flatMap((cell) =>
      candidates.first(cell).map((entry) => new Contender(cell, entry)),
    );
  }

  /** Those that the next launch is to time. */
  pending(): Contender[] {
    return this.contenders.filter(({ isOut, ratios }) => !isOut && ratios.length < LAUNCHES_EACH);
  }

  /** After each launch. */
  review(): void {
    for (const one of this.contenders.filter(({ isOut, ratios }) => !isOut && ratios.length > 0)) {
      const { entry, cell, ratio } = one;
      if (!isWay(entry)) continue;
      const variants = this.#varied.has(one) ? [] : this.#candidates.variants(entry, ratio, cell);
      this.#varied.add(one);
      this.contenders.push(...variants.map((way) => new Contender(cell, way)));
      const hasGained = one.ratios.some((each) => each * LEAST_GAIN <= 1);
      one.isOut = one.hasLost || (one.ratios.length > 1 && !hasGained);
    }
  }

  /** The best few at each size. */
  finalists(): Contender[] {
    const hopeful = this.contenders.filter(
      (one) => isWay(one.entry) && !one.isOut && one.looksFaster,
    );
    return [...groupedBy(hopeful, ({ cell }) => cell).values()].flatMap((rivals) =>
      rivals.toSorted((a, b) => a.ratio - b.ratio).slice(0, FINALISTS_IN_A_CELL),
    );
  }

  /** For each collective, the size at which earlier rules look worst, if they look bad. */
  suspects(): Contender[] {
    const slow = this.contenders
      .filter((one) => !isWay(one.entry) && !one.isOut && one.hasLost && one.ratio >= LEAST_GAIN)
      .toSorted((a, b) => b.ratio - a.ratio);
    return slow.filter(
      (one) =>
        one ===
        slow.find(
          ({ entry, cell }) => entry === one.entry && cell.collective === one.cell.collective,
        ),
    );
  }
}
