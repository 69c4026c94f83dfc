// A job that is only measured: for a baseline, or because there is nothing to compare it with.
import type { Contest } from './contest.ts';
import type { GaugedReading, GaugedSubject } from './gauge.ts';
import type { CheckRow } from './result.ts';
import { type Gate, inconclusive, measuredRow } from './rows.ts';
import { type Figure, valuesOf } from './subject.ts';

export interface Launches {
  /** Made even after the budget has ended. */
  least: number;
  most: number;
}

export const FOR_A_BASELINE: Launches = { least: 5, most: 40 };
export const FOR_A_GLANCE: Launches = { least: 1, most: 5 };

export class Sampling implements Contest {
  readonly fewestRounds: number;
  readonly owedRounds: number;
  readonly readings: GaugedReading[] = [];
  readonly figures: Figure[];
  readonly #gate: Gate;
  readonly #subject: GaugedSubject;
  readonly #most: number;
  readonly #obstacle: string | undefined;

  /** An `obstacle` says why a comparison that was asked for cannot be made. */
  constructor(gate: Gate, subject: GaugedSubject, { least, most }: Launches, obstacle?: string) {
    this.#gate = gate;
    this.#subject = subject;
    this.fewestRounds = this.owedRounds = least;
    this.#most = most;
    this.#obstacle = obstacle;
    this.figures = subject.figures.filter(({ quantity }) => quantity !== 'call');
  }

  isOpen(): boolean {
    return this.readings.length < this.#most;
  }

  async playRound(): Promise<void> {
    this.readings.push(await this.#subject.launch());
  }

  rows(): CheckRow[] {
    return this.figures
      .map((figure) => measuredRow(this.#gate, figure, valuesOf(this.readings, figure.name)))
      .map((row) => (this.#obstacle ? inconclusive(row, this.#obstacle) : row));
  }
}
