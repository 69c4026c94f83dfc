// --baseline: each job against its saved launches.
import { counted, listed } from '../../base/units.ts';
import { type Baseline, readBaseline, type SavedJob } from './baseline.ts';
import { conditionsOf, lesserDifferences, obstacleBetween } from './conditions.ts';
import type { Contest } from './contest.ts';
import type { Entry } from './entry.ts';
import { gauged } from './gauge.ts';
import type { Mode, Session } from './mode.ts';
import type { Prepared } from './prepare.ts';
import { FOR_A_GLANCE, Sampling } from './sampling.ts';
import { SavedContest } from './saved-contest.ts';
import { readingsIn } from './saved-job.ts';

function noteRemoved(session: Session, what: string, names: readonly string[]): void {
  if (names.length === 0) return;
  session.note(
    `The baseline has ${counted(names.length, what)} that hpcrun.toml no longer does (${listed(names)}); renew it with --save.`,
  );
}

async function contestFor(
  session: Session,
  { spec, gate }: Entry,
  { job, subject }: Prepared,
  saved: SavedJob | undefined,
): Promise<Contest> {
  const unjudged = (obstacle: string): Contest =>
    new Sampling(gate, gauged(subject, job), FOR_A_GLANCE, obstacle);
  if (!saved) return unjudged('the job is not in the baseline; add it with --save');
  const conditions = await conditionsOf(spec, job);
  const obstacle = obstacleBetween(saved.conditions, conditions);
  if (obstacle) return unjudged(obstacle);
  for (const difference of lesserDifferences(saved.conditions, conditions))
    session.note(`${spec.name} differs in ${difference}.`);
  const present = new Set(subject.figures.map(({ name }) => name));
  const removed = saved.rows.map(({ name }) => name).filter((name) => !present.has(name));
  noteRemoved(session, 'row', removed);
  return new SavedContest(gate, gauged(subject, job), readingsIn(saved));
}

function removedJobs({ jobs }: Baseline, { entries }: Session): string[] {
  const present = new Set(entries.map(({ spec }) => spec.name));
  return jobs.map(({ name }) => name).filter((name) => !present.has(name));
}

export function againstBaseline(path: string): Mode {
  return async (session) => {
    const baseline = readBaseline(path);
    if (!session.isPartial) noteRemoved(session, 'job', removedJobs(baseline, session));
    for (const [entry, prepared] of await session.prepare()) {
      const saved = baseline.jobs.find(({ name }) => name === entry.spec.name);
      entry.contest = await entry.attempt(() => contestFor(session, entry, prepared, saved));
    }
    await session.play();
    return { name: path, commit: baseline.commit };
  };
}
