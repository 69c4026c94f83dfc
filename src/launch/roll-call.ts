// Starting the collectives is itself collective, so a rank that runs without the library would
// leave the others waiting. After MPI_Init they wait for our word on whether all are there.
import type { RankEntry } from './job-report.ts';

export class RollCall {
  readonly #size: number;
  readonly #patienceMs: number;
  readonly #announce: (init: number) => void;
  /** For each MPI_Init of a script, how many ranks have entered it. */
  readonly #attendance = new Map<number, number>();
  #fullInits = 0;
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;

  /** `announce` gets the number of an MPI_Init that all attend, or finally 0 if one is absent. */
  constructor(size: number, patienceMs: number, announce: (init: number) => void) {
    this.#size = size;
    this.#patienceMs = patienceMs;
    this.#announce = announce;
  }

  hear({ inits, phase }: RankEntry, earlierInits: number): void {
    if (this.#isClosed || inits <= this.#fullInits) return;
    const attending = (this.#attendance.get(inits) ?? 0) + (inits > earlierInits ? 1 : 0);
    this.#attendance.set(inits, attending);
    if (attending === this.#size) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#fullInits = inits;
      this.#announce(inits);
    } else if (phase === 'in_mpi') {
      // MPI_Init normally waits for all ranks, but need not, so latecomers get a moment.
      this.#timer ??= setTimeout(() => {
        this.#isClosed = true;
        this.#announce(0);
      }, this.#patienceMs).unref();
    }
  }
}
