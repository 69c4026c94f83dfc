// The parameters that Open MPI will have from anywhere, for the few that hpcrun must work around.
// Finds the files by convention, since asking ompi_info would slow down every launch.
import { dirname, join } from 'node:path';
import { notice } from '../base/terminal.ts';
import { assignmentsInFile, parameterFiles } from '../settings/mca/surroundings.ts';
import { isOpenMpi5 } from './adjustments.ts';
import { type Job, rankEnvironment } from './job.ts';
import { parametersAmong } from './mpi-parameters.ts';

/** Later wins, also among the names of one parameter. */
export type Given = readonly (readonly [name: string, value: string])[];

const VARIABLE_PREFIX = /^(OMPI|PRTE)_MCA_/;

function configFolder({ engine }: Job): string {
  const prefix = dirname(dirname(engine.wrapper));
  return prefix === '/usr' ? '/etc/openmpi' : join(prefix, 'etc');
}

/** Open MPI 5's launcher reads files of its own too. */
function launcherFiles(job: Job, { HOME }: NodeJS.ProcessEnv): string[] {
  if (!isOpenMpi5(job)) return [];
  return [
    join(configFolder(job), 'prte-mca-params.conf'),
    ...(HOME ? [join(HOME, '.prrte/mca-params.conf')] : []),
  ];
}

export function givenParameters(job: Job): Given {
  const env = rankEnvironment(job);
  const files = [...parameterFiles(configFolder(job), env), ...launcherFiles(job, env)];
  const variables = Object.entries(env).flatMap(([variable, value = '']): [string, string][] =>
    VARIABLE_PREFIX.test(variable) ? [[variable.replace(VARIABLE_PREFIX, ''), value]] : [],
  );
  return [...files.flatMap(assignmentsInFile), ...variables, ...parametersAmong(job.settings)];
}

/** The winning value among the parameters whose name fits. */
export function givenValue(given: Given, names: RegExp): string | undefined {
  return given.findLast(([name]) => names.test(name))?.[1];
}

/** For a parameter that the user set for hpcrun, and that one of hpcrun's own flags beats. */
export function noteOverridden(job: Job, names: RegExp, cause: string): void {
  for (const [name] of parametersAmong(job.settings))
    if (names.test(name)) notice(`mca.${name} has no effect, because ${cause}`);
}
