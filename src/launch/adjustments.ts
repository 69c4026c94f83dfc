// What hpcrun sets in the MPI so that it copes with the hosts.
import { type Job, rankVariable } from './job.ts';

/** Open MPI's parameters and UCX's settings are variables too. */
export type Variables = Record<string, string>;

export function isOpenMpi5({ engine }: Job): boolean {
  return engine.family === 'openmpi' && Number.parseInt(engine.version, 10) >= 5;
}

export function prefixed(prefix: string, values: Variables): Variables {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, value]));
}

/** Leaves out what the user has set. */
export function asDefaults(job: Job, variables: Variables): Variables {
  return Object.fromEntries(
    Object.entries(variables).filter(([name]) => rankVariable(job, name) === undefined),
  );
}
