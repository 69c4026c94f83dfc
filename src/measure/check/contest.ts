// A job's part in a check, and the sharing of the budget among the jobs.
import type { CheckRow } from './result.ts';

export interface Contest {
  /** Below this, no answer can be clear. */
  fewestRounds: number;
  /** Rounds that are played even after the budget has ended. */
  owedRounds: number;
  isOpen(): boolean;
  playRound(): Promise<void>;
  rows(): CheckRow[];
}

export interface Turns {
  /** Undefined once the job has failed. */
  contest: Contest | undefined;
  rounds: number;
  seconds: number;
}

function pace({ rounds, seconds }: Turns): number {
  return seconds / Math.max(1, rounds);
}

/** First those that can still reach their fewest rounds, and last those that cannot. */
function urgency(turns: Turns, secondsLeft: number): number {
  const missing = (turns.contest?.fewestRounds ?? 0) - turns.rounds;
  if (missing <= 0) return 1;
  return missing * pace(turns) <= secondsLeft ? 2 : 0;
}

/** Jobs take turns, so that each meets all of the machine's moods. Undefined when the check is over. */
export function nextToPlay<One extends Turns>(
  all: readonly One[],
  secondsLeft: number,
): One | undefined {
  return all
    .filter(({ contest }) => contest?.isOpen())
    .filter(
      (turns) => turns.rounds < (turns.contest?.owedRounds ?? 0) || pace(turns) <= secondsLeft,
    )
    .toSorted(
      (a, b) => urgency(b, secondsLeft) - urgency(a, secondsLeft) || a.seconds - b.seconds,
    )[0];
}
