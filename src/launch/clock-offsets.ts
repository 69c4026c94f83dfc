// How far each host's clock is from ours, so that failures on different hosts can be put in order.
import type { Keeper, Keepers } from './keepers.ts';

/** Also keeps firewalls from dropping a connection that would be idle for the whole job. */
const ASK_EVERY_MS = 30_000;

export function nowNs(): number {
  return (performance.timeOrigin + performance.now()) * 1e6;
}

/** A host read its clock between `asked` and `answered`. Where that can be true, its clock is trusted. */
export function offsetOf(asked: number, read: number, answered: number): number {
  return read >= asked && read <= answered ? 0 : read - (asked + answered) / 2;
}

export class ClockOffsets {
  readonly #best = new Map<Keeper, { offset: number; roundTrip: number }>();
  readonly #unanswered = new Map<Keeper, number[]>();
  readonly #keepers: Keepers;
  readonly #timer = setInterval(() => this.#ask(), ASK_EVERY_MS);

  constructor(keepers: Keepers) {
    this.#keepers = keepers;
    this.#ask();
  }

  #ask(): void {
    for (const keeper of this.#keepers.all)
      this.#unanswered.set(keeper, [...(this.#unanswered.get(keeper) ?? []), nowNs()]);
    this.#keepers.tellAll('clock');
  }

  hear(keeper: Keeper, read: number): void {
    const asked = this.#unanswered.get(keeper)?.shift();
    if (asked === undefined) return;
    const answered = nowNs();
    const roundTrip = answered - asked;
    if (roundTrip < (this.#best.get(keeper)?.roundTrip ?? Infinity))
      this.#best.set(keeper, { offset: offsetOf(asked, read, answered), roundTrip });
  }

  of(keeper: Keeper): number {
    return this.#best.get(keeper)?.offset ?? 0;
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
