// The parameters that Open MPI will have from anywhere, for the few that hpcrun must work around.
// Finds the files by convention, since asking ompi_info would slow down every launch.
import { dirname, join } from 'node:path';
import { assignmentsInFile, parametersIn, parameterFiles } from '../settings/mca/surroundings.ts';
import type { Job } from './job.ts';
import { parametersAmong } from './mpi-parameters.ts';

function configFolder({ engine }: Job): string {
  const prefix = dirname(dirname(engine.wrapper));
  return prefix === '/usr' ? '/etc/openmpi' : join(prefix, 'etc');
}

export function givenParameters(job: Job): Map<string, string> {
  const env = { ...process.env, ...job.env };
  return new Map([
    ...parameterFiles(configFolder(job), env).flatMap(assignmentsInFile),
    ...parametersIn(env),
    ...parametersAmong(job.settings),
  ]);
}
