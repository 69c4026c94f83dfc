// Launches the jobs in turn, until every answer is clear or the budget has ended.
import { endProgress, showProgress } from '../../base/terminal.ts';
import { shortened } from '../../base/units.ts';
import { nextToPlay } from './contest.ts';
import type { Entry } from './entry.ts';

/** Returns the seconds spent. */
export async function play(entries: readonly Entry[], budgetSeconds: number): Promise<number> {
  let spent = 0;
  try {
    for (;;) {
      const entry = nextToPlay(entries, budgetSeconds - spent);
      const contest = entry?.contest;
      if (!contest) return spent;
      entry.rounds++;
      showProgress(
        `${shortened(entry.spec.name)}: round ${entry.rounds}, at ${Math.round(spent)} of ${Math.ceil(budgetSeconds)} s`,
      );
      const begun = performance.now();
      await entry.attempt(() => contest.playRound());
      const seconds = (performance.now() - begun) / 1000;
      entry.seconds += seconds;
      spent += seconds;
    }
  } finally {
    endProgress();
  }
}
