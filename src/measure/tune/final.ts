// The second stage: fresh launches confirm a finalist, or strike it out. Its answer is good at any time.
import { geometricMean, medianRatio, type Ratio } from '../../analysis/paired.ts';
import { least } from '../../analysis/sums.ts';
import { groupedBy } from '../../base/grouped.ts';
import { formatWay, type Range, type Way } from '../../settings/selection/rule.ts';
import { type Cell, Contender, isWay, MARGIN } from './contender.ts';

/** That any rule is no faster than the default. The finalists share it. */
const RISK = 0.05;
const LAUNCHES_TO_GIVE_UP = 6;
const LAUNCHES_OF_A_BRIDGE = 6;
/** Sizes further apart are not joined by one rule. */
const WIDEST_STEP = 2;
/** A multiple of every type's size. */
const GRAIN = 16;

/** A size between two at which one way is a finalist. A rule spans them only if it gains here too. */
interface Bridge {
  from: Contender;
  to: Contender;
  /** Sizes that are next to each other have none between them. */
  middle: Contender | undefined;
}

export interface Win extends Omit<Cell, 'bytes'> {
  way: Way;
  bytes: Range;
  /** The default's time over the way's: each launch's geometric mean over the sizes. */
  speedup: Ratio;
  launches: number;
}

function seriesOf({ cell, entry }: Contender): string {
  return `${cell.arena} ${cell.collective} ${isWay(entry) ? formatWay(entry) : entry.path}`;
}

/** Not round, since round sizes are the kindest to most algorithms. */
function sizeBetween(from: number, to: number): number | undefined {
  const middle = Math.floor((from + to) / 2 / GRAIN) * GRAIN;
  return [middle + GRAIN, middle].find((bytes) => from < bytes && bytes < to);
}

function bridgesAmong(finalists: readonly Contender[], cells: readonly Cell[]): Bridge[] {
  const middles = new Map<Cell, Cell>();
  return [...groupedBy(finalists, seriesOf).values()].flatMap((series) =>
    series.flatMap((from): Bridge[] => {
      const next = cells[cells.indexOf(from.cell) + 1];
      const to = series.find(({ cell }) => cell === next);
      if (!to || to.cell.bytes > from.cell.bytes * WIDEST_STEP) return [];
      const bytes = sizeBetween(from.cell.bytes, to.cell.bytes);
      if (bytes === undefined) return [{ from, to, middle: undefined }];
      const cell = middles.get(from.cell) ?? { ...from.cell, bytes };
      middles.set(from.cell, cell);
      return [{ from, to, middle: new Contender(cell, from.entry) }];
    }),
  );
}

export function speedupOf(ratios: readonly number[]): Ratio {
  return medianRatio(
    ratios.map(() => 1),
    ratios,
  );
}

function winOf(first: Contender, chain: readonly Contender[]): Win[] {
  const { cell, entry: way } = first;
  if (!isWay(way)) return [];
  const launches = least(chain.map(({ ratios }) => ratios.length));
  const means = Array.from({ length: launches }, (_, launch) =>
    geometricMean(chain.map(({ ratios }) => ratios[launch] ?? 1)),
  );
  const bytes = { least: cell.bytes, most: (chain.at(-1) ?? first).cell.bytes };
  return [{ ...cell, way, bytes, speedup: speedupOf(means), launches }];
}

function afresh({ cell, entry }: Contender): Contender {
  return new Contender(cell, entry);
}

function hasHadItsChance({ ratios }: Contender): boolean {
  return ratios.length >= LAUNCHES_TO_GIVE_UP;
}

export class Final {
  readonly finalists: Contender[];
  /** Earlier rules that looked slower than the defaults. */
  readonly suspects: Contender[];
  readonly #bridges: Bridge[];

  /** A collective's `cells` are together, and ascend. What the search measured is not carried over. */
  constructor(
    cells: readonly Cell[],
    finalists: readonly Contender[],
    suspects: readonly Contender[],
  ) {
    this.finalists = finalists
      .map(afresh)
      .toSorted((a, b) => cells.indexOf(a.cell) - cells.indexOf(b.cell));
    this.suspects = suspects.map(afresh);
    this.#bridges = bridgesAmong(this.finalists, cells);
  }

  get contenders(): Contender[] {
    return [
      ...this.finalists,
      ...this.suspects,
      ...this.#bridges.flatMap(({ middle }) => middle ?? []),
    ];
  }

  /** A confirmed finalist stays in, since a later launch may still show it to lose. */
  pending(): Contender[] {
    return this.contenders.filter(({ isOut }) => !isOut);
  }

  /** After each launch. */
  review(): void {
    for (const one of this.finalists)
      one.isOut ||= one.hasLost || (hasHadItsChance(one) && !one.looksFaster);
    for (const one of this.suspects)
      one.isOut ||= this.isGuilty(one) || (hasHadItsChance(one) && one.ratio < MARGIN);
    for (const { from, to, middle } of this.#bridges)
      if (middle) middle.isOut ||= middle.hasLost || from.isOut || to.isOut;
  }

  isGuilty(suspect: Contender): boolean {
    return suspect.isProvenSlower(RISK / this.suspects.length);
  }

  #isConfirmed(one: Contender): boolean {
    return !one.isOut && one.isProvenFaster(RISK / this.finalists.length);
  }

  /** Those that more launches might confirm. */
  undecided(): Contender[] {
    return this.finalists.filter((one) => !one.isOut && !this.#isConfirmed(one));
  }

  #chainFrom(first: Contender): Contender[] {
    const bridge = this.#bridges.find(({ from }) => from === first);
    if (!bridge || !this.#isConfirmed(bridge.to)) return [first];
    const { middle, to } = bridge;
    const holds =
      !middle ||
      (!middle.isOut && middle.ratios.length >= LAUNCHES_OF_A_BRIDGE && middle.ratio < 1);
    return holds ? [first, ...this.#chainFrom(to)] : [first];
  }

  /** They do not overlap. From each size on, the way that reaches furthest is taken. */
  wins(): Win[] {
    const covered = new Set<Cell>();
    const confirmed = this.finalists.filter((one) => this.#isConfirmed(one));
    return [...groupedBy(confirmed, ({ cell }) => cell)].flatMap(([cell, rivals]) => {
      if (covered.has(cell)) return [];
      const [best] = rivals
        .map((first) => ({ first, chain: this.#chainFrom(first) }))
        .toSorted((a, b) => b.chain.length - a.chain.length || a.first.ratio - b.first.ratio);
      for (const one of best?.chain ?? []) covered.add(one.cell);
      return best ? winOf(best.first, best.chain) : [];
    });
  }
}
