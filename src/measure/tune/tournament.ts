// Spends a budget on the search and then on the final. It knows no clock and no MPI of its own.
import { groupedBy } from '../../base/grouped.ts';
import { counted } from '../../base/units.ts';
import type { Cell, Contender, Heat } from './contender.ts';
import { Final } from './final.ts';
import { type Candidates, Search } from './search.ts';

export const SEARCH = { share: 0.45, mostLaunches: 8, rounds: 4 };
/** `launches` are enough to confirm a clear gain among hundreds of finalists. */
const FINAL = { launches: 16, mostLaunches: 200, rounds: 6 };
/** Of a launch's part of the time; starting it takes the rest. */
const MEASURING_SHARE = 0.7;

export interface Track {
  /** Since the tuning began. */
  seconds(): number;
  /** One launch, which leaves out the largest sizes once `seconds` are spent. */
  race(heats: readonly Heat[], rounds: number, seconds: number): Promise<void>;
  tell(progress: string): void;
}

export function heatsOf(contenders: readonly Contender[]): Heat[] {
  return [...groupedBy(contenders, ({ cell }) => cell)].map(([cell, own]) => ({
    cell,
    contenders: own,
  }));
}

export class Tournament {
  readonly search: Search;
  final: Final;
  readonly #cells: readonly Cell[];

  constructor(cells: readonly Cell[], candidates: Candidates) {
    this.#cells = cells;
    this.search = new Search(cells, candidates);
    this.final = new Final(cells, [], []);
  }

  /** Until `track.seconds()` is `end`. If it throws, `final` has what was confirmed by then. */
  async play(track: Track, end: number): Promise<void> {
    const begun = track.seconds();
    await this.#playSearch(track, begun + (end - begun) * SEARCH.share, end);
    this.final = new Final(this.#cells, this.search.finalists(), this.search.suspects());
    await this.#playFinal(track, end);
  }

  /** While there is nothing to confirm, it may go on past its `usualEnd`. */
  async #playSearch(track: Track, usualEnd: number, end: number): Promise<void> {
    const { search } = this;
    for (let launch = 0; launch < SEARCH.mostLaunches; launch++) {
      const [pending, now] = [search.pending(), track.seconds()];
      const isOvertime = now >= usualEnd;
      const left = isOvertime ? (end - now) * SEARCH.share : usualEnd - now;
      const hasFound = search.finalists().length + search.suspects().length > 0;
      if (pending.length === 0 || (launch > 0 && isOvertime && (hasFound || left <= 0))) return;
      track.tell(`searching among ${counted(pending.length, 'candidate')}`);
      await track.race(heatsOf(pending), SEARCH.rounds, left * MEASURING_SHARE);
      search.review();
    }
  }

  async #playFinal(track: Track, end: number): Promise<void> {
    const { final } = this;
    for (let launch = 0, pace = 0; launch < FINAL.mostLaunches; launch++) {
      const [pending, left] = [final.pending(), end - track.seconds()];
      if (pending.length === 0 || left <= pace) return;
      track.tell(
        `confirming: ${counted(final.wins().length, 'rule')} so far, ${final.undecided().length} open`,
      );
      const part = left / Math.max(1, FINAL.launches - launch);
      await track.race(heatsOf(pending), FINAL.rounds, part * MEASURING_SHARE);
      final.review();
      pace = left - (end - track.seconds());
    }
  }
}
