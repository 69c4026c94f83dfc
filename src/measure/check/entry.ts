// One job's way through a check: its contest, and what may have ended it.
import type { JobSpec } from '../../settings/jobs/spec.ts';
import type { Contest, Turns } from './contest.ts';
import { JobFailed } from './failure.ts';
import { programFigure } from './program-sample.ts';
import type { CheckRow, JobFailure } from './result.ts';
import { type Gate, inconclusive, measuredRow } from './rows.ts';
import type { Figure } from './subject.ts';

export function isBroken({ side, kind }: Pick<JobFailure, 'side' | 'kind'>): boolean {
  return side === 'current' && (kind === 'crash' || kind === 'wrong_result');
}

function figureOf(spec: JobSpec): Figure {
  return spec.kind === 'program'
    ? programFigure(spec)
    : { name: spec.name, quantity: 'call', unit: 'us', better: 'lower' };
}

export class Entry implements Turns {
  readonly spec: JobSpec;
  readonly gate: Gate;
  readonly failures: JobFailure[] = [];
  contest: Contest | undefined;
  /** Gives the contest that goes on when only the base has failed. */
  withoutBase: ((failure: JobFailed) => Contest) | undefined;
  rounds = 0;
  seconds = 0;

  constructor(spec: JobSpec, gate: Gate) {
    this.spec = spec;
    this.gate = gate;
  }

  record({ side, kind, message, output }: JobFailed): void {
    this.failures.push({ job: this.spec.name, side, kind, message, output });
  }

  /** Undefined if the work fails, which ends this job's contest and no other. */
  async attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof JobFailed)) throw error;
      this.rounds = 0;
      this.contest = error.side === 'base' ? this.withoutBase?.(error) : undefined;
      if (!this.contest) this.record(error);
      return undefined;
    }
  }

  rows(): CheckRow[] {
    const failure = this.failures.at(-1);
    if (this.contest || !failure) return this.contest?.rows() ?? [];
    const row = inconclusive(measuredRow(this.gate, figureOf(this.spec), []), failure.message);
    return [isBroken(failure) ? { ...row, verdict: 'regression' } : row];
  }
}
