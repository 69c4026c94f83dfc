// Whether a launch met the machine as the baseline's launches did.
import { geometricMean, median } from '../../analysis/paired.ts';
import { formatNumber } from '../../base/units.ts';

/** Of one launch. A time is 0 if it could not be taken. */
export interface MachineState {
  /** The share of its time in which a rank waited for a processor. */
  starved: number;
  /** A cache line's round trip between two processors, before and after the launch. */
  tripBefore: number;
  tripAfter: number;
  /** One step of arithmetic. */
  step: number;
}

export const GAUGES = ['starved', 'tripBefore', 'tripAfter', 'step'] as const;

/** `mixed`: slower in one way, and faster in another. */
export type Standing = 'alike' | 'slower' | 'faster' | 'mixed';

/** Readings of one placement scatter by up to 1.7, and placements differ by 4. */
const SAME_TRIP = 2;
export const SAME_STARVATION = 0.05;
/** Within this, the gauge's own noise would do more harm than the machine's drift. */
const SAME_STEP = 0.05;

export interface Reference {
  starved: number;
  trip: number;
}

export function standingOf(state: MachineState, reference: Reference): Standing {
  const [before, after] = [state.tripBefore, state.tripAfter];
  const relative = (trip: number): number =>
    trip * reference.trip > 0 ? trip / reference.trip : 1;
  const starvation = state.starved - reference.starved;
  const isSlower =
    starvation > SAME_STARVATION || Math.max(relative(before), relative(after)) > SAME_TRIP;
  const isFaster =
    starvation < -SAME_STARVATION || Math.min(relative(before), relative(after)) < 1 / SAME_TRIP;
  if (isSlower) return isFaster ? 'mixed' : 'slower';
  return isFaster ? 'faster' : 'alike';
}

function countAlike(states: readonly MachineState[], reference: Reference): number {
  return states.filter((state) => standingOf(state, reference) === 'alike').length;
}

/** The saved state that lets most launches be compared. The choice looks at no result. */
export function chooseReference(
  saved: readonly MachineState[],
  present: readonly MachineState[],
): Reference {
  let best = { reference: { starved: 0, trip: 0 }, worth: -1 };
  for (const { starved, tripBefore } of saved) {
    const reference = { starved, trip: tripBefore };
    const [old, fresh] = [countAlike(saved, reference), countAlike(present, reference) + 0.5];
    const worth = tripBefore > 0 || best.worth < 0 ? (old * fresh) / (old + fresh) : -1;
    if (worth > best.worth) best = { reference, worth };
  }
  return best.reference;
}

/** How much longer arithmetic takes now. A mean, because a program sums the machine's bursts. */
export function driftOf(
  saved: readonly MachineState[],
  present: readonly MachineState[],
  threshold: number,
): number {
  const [before = 0, now = 0] = [saved, present].map((states) =>
    geometricMean(states.map(({ step }) => step).filter((step) => step > 0)),
  );
  const drift = now / before;
  const same = 1 + Math.min(SAME_STEP, threshold / 2);
  return drift > same || drift < 1 / same ? drift : 1;
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** Undefined if most launches met the machine as it was. */
export function explainDifference(
  present: readonly MachineState[],
  reference: Reference,
): string | undefined {
  const others = present.filter((state) => standingOf(state, reference) !== 'alike');
  if (others.length * 2 <= present.length) return undefined;
  const starved = median(others.map((state) => state.starved));
  if (Math.abs(starved - reference.starved) > SAME_STARVATION)
    return `ranks waited for a processor ${percent(starved)} of the time, and ${percent(reference.starved)} when the baseline was saved`;
  const trip = median(others.map(({ tripBefore, tripAfter }) => (tripBefore + tripAfter) / 2));
  return `data takes ${formatNumber(trip)} ns between two of the machine's processors and back, and took ${formatNumber(reference.trip)} ns when the baseline was saved`;
}
