import type { HanObstacle } from '../measure/han-use.ts';
import type { CommonRecord, HanUse } from '../records/schema.ts';
import { changedSettings } from '../settings/resolve.ts';

function explainObstacle({ priority, rival_priority, reason }: HanUse, ours: string): string {
  const words: Record<HanObstacle, string> = {
    not_open_mpi: 'it is a part of Open MPI',
    not_loaded: 'Open MPI did not load it',
    one_host: 'all ranks were on one host',
    one_per_host: 'each host had one rank',
    below_rival: `its priority, ${priority}, is not above the ${rival_priority} of Open MPI's other collectives`,
    below_hpcrun: `its priority, ${priority}, is not above coll.priority, ${ours}; it can get only the calls left to the host`,
    no_calls: 'it was the highest, but no call was known to be one that it serves',
  };
  return new Map(Object.entries(words)).get(reason ?? '') ?? String(reason);
}

/** Null where nobody would wonder: on one host or another MPI, unless a priority was set. */
export function explainHan({ han, hosts = [], mpi, settings }: CommonRecord): string | null {
  const changed = new Map(changedSettings(settings));
  const mayCompete = mpi.family === 'openmpi' && (hosts.length > 1 || changed.has('coll.priority'));
  if (!han || !(mayCompete || changed.has('han.priority'))) return null;
  const ours = String(settings['coll.priority']);
  if (!han.ran) return `not chosen: ${explainObstacle(han, ours)}`;
  return (han.priority ?? 0) > Number(ours)
    ? `ran, at priority ${han.priority} against coll.priority ${ours}`
    : `ran, at priority ${han.priority}, for the collectives that are set to host`;
}
