// --save, and a check with nothing to compare against.
import { median } from '../../analysis/paired.ts';
import { statOf } from '../../base/files.ts';
import { interrupted } from '../../base/interrupt.ts';
import { VERSION } from '../../base/version.ts';
import { describeContext } from '../../records/context.ts';
import { readBaseline, requireWritable, type SavedJob, writeBaseline } from './baseline.ts';
import { conditionsOf } from './conditions.ts';
import { gauged, withGauge } from './gauge.ts';
import { SAME_STARVATION } from './machine-state.ts';
import type { Mode, Session } from './mode.ts';
import { FOR_A_BASELINE, FOR_A_GLANCE, Sampling } from './sampling.ts';
import { savedJobOf } from './saved-job.ts';

export const measureOnly: Mode = async (session) => {
  for (const [entry, { subject }] of await session.prepare())
    entry.contest = new Sampling(entry.gate, withGauge(subject, undefined), FOR_A_GLANCE);
  await session.play();
  return null;
};

function merged(kept: readonly SavedJob[], fresh: readonly SavedJob[]): SavedJob[] {
  return [...new Map([...kept, ...fresh].map((job) => [job.name, job])).values()];
}

function noteBusyMachine(session: Session, name: string, { readings }: Sampling): void {
  const starved = median(readings.map((reading) => reading.starved));
  if (starved > SAME_STARVATION)
    session.note(
      `The ranks of ${name} waited for a processor ${Math.round(starved * 100)}% of the time, so this baseline serves only a machine that is as busy.`,
    );
}

export function saveBaseline(path: string): Mode {
  return async (session) => {
    requireWritable(path);
    const keptJobs = (): SavedJob[] =>
      session.isPartial && statOf(path)?.size ? readBaseline(path).jobs : [];
    keptJobs();
    const finishers: (() => SavedJob)[] = [];
    for (const [entry, { job, subject }] of await session.prepare()) {
      const { name } = entry.spec;
      const conditions = await entry.attempt(() => conditionsOf(entry.spec, job));
      if (!conditions) continue;
      const sampling = new Sampling(entry.gate, gauged(subject, job), FOR_A_BASELINE);
      entry.contest = sampling;
      finishers.push(() => {
        noteBusyMachine(session, name, sampling);
        return savedJobOf(name, conditions, sampling.figures, sampling.readings);
      });
    }
    await session.play();
    const commit = (await describeContext()).git?.commit ?? null;
    interrupted.throwIfAborted();
    if (session.entries.every(({ failures }) => failures.length === 0))
      writeBaseline(path, {
        format: 1,
        kind: 'baseline',
        hpcrun: VERSION,
        saved_at: new Date().toISOString(),
        commit,
        jobs: merged(
          keptJobs(),
          finishers.map((finish) => finish()),
        ),
      });
    return { name: path, commit };
  };
}
