// --against: each job beside the same job in a checkout of another revision.
import { basename, dirname, isAbsolute, join } from 'node:path';
import { Refusal } from '../../base/errors.ts';
import { realPath, statOf } from '../../base/files.ts';
import type { JobOptions } from '../../launch/job.ts';
import { readJobs } from '../../settings/jobs/read.ts';
import type { JobSpec } from '../../settings/jobs/spec.ts';
import { describeMpi } from '../../toolchain/mpi-probe.ts';
import { withRevision } from '../../toolchain/revision.ts';
import type { Entry } from './entry.ts';
import { JobFailed } from './failure.ts';
import { withGauge } from './gauge.ts';
import type { Mode, Session } from './mode.ts';
import { PairedContest } from './paired-contest.ts';
import { type Prepared, Workshop } from './prepare.ts';
import { FOR_A_GLANCE, Sampling } from './sampling.ts';
import { inFolder } from './tree.ts';

interface Base {
  ref: string;
  jobs: JobSpec[];
  workshop: Workshop;
}

/** A revision from before there was a hpcrun.toml gets the working tree's settings. */
async function openBase(session: Session, ref: string, folder: string): Promise<Base> {
  if (!statOf(folder)?.isDirectory())
    throw new Refusal(
      `${ref} does not have the folder of ${session.file.path}; commit the project first, or name a later revision`,
    );
  const path = join(folder, basename(session.file.path));
  const hasFile = statOf(path) !== undefined;
  try {
    const options: JobOptions = await inFolder(hasFile ? folder : dirname(session.file.path), () =>
      session.readOptions(),
    );
    const workshop = new Workshop({ side: 'base', folder, options }, ` in ${ref}`);
    return { ref, jobs: hasFile ? readJobs(path).jobs : [], workshop };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const message = error.message.replaceAll(`${folder}/`, '');
    throw new Refusal(`in ${ref}: ${message}\nName a revision in which that is mended.`);
  }
}

/** The revision knows how it is built and run. What is measured must be the same on both sides. */
function counterpart(spec: JobSpec, own: JobSpec | undefined): JobSpec {
  if (own?.kind !== spec.kind) return spec;
  return spec.kind === 'program' && own.kind === 'program'
    ? { ...spec, build: own.build, run: own.run }
    : { ...spec, build: own.build };
}

function noteDifferences(session: Session, ref: string, spec: JobSpec, other: JobSpec): void {
  if (spec.kind !== 'program' || other.kind !== 'program') return;
  if (JSON.stringify(spec.run) !== JSON.stringify(other.run))
    session.note(`${spec.name} has another \`run\` in ${ref}, and each side ran its own.`);
  const project = `${realPath(dirname(session.file.path))}/`;
  const shared = other.run.find((word) => isAbsolute(word) && realPath(word).startsWith(project));
  if (shared)
    throw new JobFailed(
      'refusal',
      `both sides would use the working tree's ${shared}; write that path from the folder of hpcrun.toml`,
    );
}

async function pair(session: Session, base: Base, entry: Entry, current: Prepared): Promise<void> {
  const { ref, jobs, workshop } = base;
  const own = jobs.find(({ name }) => name === entry.spec.name);
  const spec = counterpart(entry.spec, own);
  entry.withoutBase = (failure) => {
    if (own) entry.record(failure);
    const obstacle = own
      ? `in ${ref}, ${failure.message}`
      : `the job is not in ${ref}'s hpcrun.toml, and does not work there (${failure.message.split(';')[0]}); it is compared once the base has it`;
    return new Sampling(entry.gate, withGauge(current.subject, undefined), FOR_A_GLANCE, obstacle);
  };
  await entry.attempt(async () => {
    noteDifferences(session, ref, entry.spec, spec);
    const { subject, job } = session.counted(await workshop.prepare(spec));
    if (job.engine.library !== current.job.engine.library)
      session.note(
        `${spec.name} ran on ${describeMpi(job.engine)} in ${ref}, and on ${describeMpi(current.job.engine)} in the working tree.`,
      );
    entry.contest = new PairedContest(entry.gate, { current: current.subject, base: subject });
  });
}

export function againstRevision(ref: string): Mode {
  return (session) =>
    withRevision(ref, dirname(session.file.path), async ({ commit, folder }) => {
      const base = await openBase(session, ref, folder);
      try {
        for (const [entry, current] of await session.prepare())
          await pair(session, base, entry, current);
        await session.play();
      } finally {
        base.workshop.discardPrograms();
      }
      return { name: ref, commit };
    });
}
