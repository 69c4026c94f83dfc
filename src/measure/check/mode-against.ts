// --against: each job beside the same job in a checkout of another revision.
import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import type { Job, JobOptions } from '../../launch/job.ts';
import { readJobs } from '../../settings/jobs/read.ts';
import type { JobSpec } from '../../settings/jobs/spec.ts';
import { describeMpi } from '../../toolchain/mpi-probe.ts';
import { type Revision, withRevision } from '../../toolchain/revision.ts';
import { borrowedBy, redirected } from './base-paths.ts';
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
  revision: Revision;
  jobs: JobSpec[];
  workshop: Workshop;
}

/** A revision from before there was a hpcrun.toml gets the working tree's settings. */
async function openBase(session: Session, ref: string, revision: Revision): Promise<Base> {
  const { folder } = revision;
  if (!statOf(folder)?.isDirectory())
    throw new Refusal(
      `${ref} does not have the folder of ${session.file.path}; commit the project first, or name a later revision`,
    );
  const path = join(folder, basename(session.file.path));
  const hasFile = statOf(path) !== undefined;
  try {
    const own: JobOptions = await inFolder(hasFile ? folder : dirname(session.file.path), () =>
      session.readOptions(),
    );
    const options = { ...own, env: { ...own.env, ...redirected(own.env, revision) } };
    const variables = redirected(process.env, revision);
    const workshop = new Workshop({ side: 'base', folder, options, variables }, ` in ${ref}`);
    return { ref, revision, jobs: hasFile ? readJobs(path).jobs : [], workshop };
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

function commandOf(spec: JobSpec): string {
  return JSON.stringify(spec.kind === 'program' && spec.run);
}

function requireOwnFiles(session: Session, { ref, revision }: Base, spec: JobSpec): void {
  const borrowed = spec.kind === 'program' ? borrowedBy(spec.run, revision) : [];
  const compared = borrowed.find(({ isCompared }) => isCompared);
  if (compared)
    throw new JobFailed(
      'refusal',
      `both sides would use the working tree's ${compared.path}; write that path from the folder of hpcrun.toml`,
    );
  for (const { path } of borrowed)
    session.note(`${spec.name} used the working tree's ${path} in ${ref} too.`);
}

function requireSameTimer(spec: JobSpec, ref: string, base: Job, current: Job): void {
  if (spec.kind === 'bench' || spec.metric !== undefined || base.plain === current.plain) return;
  throw new JobFailed(
    'refusal',
    `it runs without hpcrun's library in ${base.plain ? ref : 'the working tree'} alone, where its time would include the launcher's; give the job a metric`,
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
    const { subject, job } = session.counted(await workshop.prepare(spec));
    requireOwnFiles(session, base, spec);
    requireSameTimer(spec, ref, job, current.job);
    if (commandOf(spec) !== commandOf(entry.spec))
      session.note(`${spec.name} has another \`run\` in ${ref}, and each side ran its own.`);
    if (job.engine.library !== current.job.engine.library)
      session.note(
        `${spec.name} ran on ${describeMpi(job.engine)} in ${ref}, and on ${describeMpi(current.job.engine)} in the working tree.`,
      );
    entry.contest = new PairedContest(entry.gate, { current: current.subject, base: subject });
  });
}

export function againstRevision(ref: string): Mode {
  return (session) =>
    withRevision(ref, dirname(session.file.path), async (revision) => {
      const base = await openBase(session, ref, revision);
      try {
        for (const [entry, current] of await session.prepare())
          await pair(session, base, entry, current);
        await session.play();
      } finally {
        base.workshop.discardPrograms();
      }
      return { name: ref, commit: revision.commit };
    });
}
