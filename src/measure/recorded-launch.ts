import { VERSION } from '../base/version.ts';
import type { Variables } from '../launch/adjustments.ts';
import type { Job } from '../launch/job.ts';
import { countByHost } from '../launch/job-report.ts';
import { type Finished, launch } from '../launch/launch.ts';
import { describeContext } from '../records/context.ts';
import type { CommonRecord } from '../records/schema.ts';
import { FORMAT, newRunId } from '../records/store.ts';
import { keyOf } from '../settings/mca/keys.ts';
import { parametersIn } from '../settings/mca/surroundings.ts';
import type { Settings } from '../settings/resolve.ts';
import { formatRule } from '../settings/selection/rule.ts';
import { describeHanUse } from './han-use.ts';

export interface Recorded extends Finished {
  common: CommonRecord;
}

/** OMPI_MCA_ variables are in force too, and so are the switches that hpcrun turned on. */
function settingsInForce({ engine, env, settings }: Job, delivered: Variables): Settings {
  const parameters =
    engine.family === 'openmpi' ? parametersIn({ ...process.env, ...env, ...delivered }) : [];
  return {
    ...settings,
    ...Object.fromEntries(parameters.map(([name, value]) => [keyOf(name), value])),
  };
}

/** Launches the job, and gathers what every kind of record holds. */
export async function launchRecorded(job: Job, onLine?: (line: string) => void): Promise<Recorded> {
  let context: Promise<Pick<CommonRecord, 'machine' | 'git'>> | undefined;
  const finished = await launch(job, { onLine, onStart: () => void (context = describeContext()) });
  const { family, name, version, library } = job.engine;
  const common: CommonRecord = {
    format: FORMAT,
    id: newRunId(),
    label: job.label ?? null,
    hpcrun: VERSION,
    started_at: finished.startedAt.toISOString(),
    wall_seconds: finished.seconds,
    directory: process.cwd(),
    ranks: job.layout.ranks,
    hosts: countByHost(finished.report),
    launcher: finished.launcher,
    plain: job.plain,
    exit_code: finished.outcome.status,
    failure: finished.outcome.message ?? null,
    simd: finished.report.ranks[0]?.simd || null,
    settings: settingsInForce(job, finished.parameters),
    rules: job.rulesFile && {
      path: job.rulesFile.path,
      lines: job.rulesFile.rules.map(formatRule),
    },
    han: describeHanUse(job, finished.report),
    mpi: { family, name, version, library },
    ...(await (context ?? describeContext())),
  };
  return { ...finished, common };
}
