// Whether calls were left to Open MPI's HAN, and if not, why.
import type { Job } from '../launch/job.ts';
import { countByHost, type JobReport } from '../launch/job-report.ts';
import type { HanUse } from '../records/schema.ts';

export type HanObstacle =
  | 'not_open_mpi'
  | 'not_loaded'
  | 'one_host'
  | 'one_per_host'
  | 'below_rival'
  | 'below_hpcrun'
  | 'no_calls';

type Subject = Pick<Job, 'engine' | 'settings'>;

function obstacleIn({ engine, settings }: Subject, report: JobReport): HanObstacle {
  if (engine.family !== 'openmpi') return 'not_open_mpi';
  const hosts = countByHost(report);
  if (hosts.length === 1) return 'one_host';
  if (hosts.every(({ ranks }) => ranks === 1)) return 'one_per_host';
  const han = report.ranks.find((rank) => rank.han)?.han;
  if (!han) return 'not_loaded';
  if (han.priority <= han.rivalPriority) return 'below_rival';
  return han.priority <= Number(settings['coll.priority']) ? 'below_hpcrun' : 'no_calls';
}

/** Undefined if no rank got through MPI_Init with the library, which alone can tell. */
export function describeHanUse(job: Subject, report: JobReport): HanUse | undefined {
  const { ranks } = report;
  if (!ranks.some(({ phase }) => phase === 'in_mpi' || phase === 'finalized')) return undefined;
  const han = ranks.find((rank) => rank.han)?.han;
  const ran = ranks.some(({ profile }) =>
    profile?.functions.some(({ paths }) => paths?.some(({ name }) => name === 'han')),
  );
  return {
    priority: han?.priority ?? null,
    rival_priority: han?.rivalPriority ?? null,
    ran,
    reason: ran ? null : obstacleIn(job, report),
  };
}
