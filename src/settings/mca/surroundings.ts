// The parameters that Open MPI finds by itself: in the environment and in its files.
import { join } from 'node:path';
import { namesIn, readText, statOf } from '../../base/files.ts';
import { shortened } from '../../base/units.ts';
import { type Catalogue, mainName } from './catalogue.ts';
import { LARGEST_PARAMS_FILE, readParamsLines } from './params-lexer.ts';

const VARIABLE_PREFIX = 'OMPI_MCA_';

/** What Open MPI's launchers pass to their ranks, and what conda's packages export. */
const SET_BY_TOOLS = new RegExp(
  `^(${[
    'PREFIXES|SOURCE_.*|initial_wdir|num_procs|cpu_type|mpi_oversubscribe|pmix|ess|ess_base_\\w+',
    'shmem_RUNTIME_QUERY_hint|orte_ess_\\w+|orte_\\w+_uri|orte_\\w+_session_dir',
    'orte_(precondition_transports|app_num|num_nodes|num_restarts|bound_at_launch|launch)',
    'orte_(cpu_type|cpu_model|base_applied_binding|externally_bound)',
    'plm_(ssh|rsh)_agent|rmaps_base_oversubscribe|btl_vader_single_copy_mechanism',
  ].join('|')})$`,
);

export function variableFor(name: string): string {
  return VARIABLE_PREFIX + shortened(name);
}

/** The OMPI_MCA_* variables that a person set, by parameter. */
export function parametersIn(env: NodeJS.ProcessEnv): [name: string, value: string][] {
  return Object.keys(env)
    .filter((variable) => variable.startsWith(VARIABLE_PREFIX) && env[variable] !== undefined)
    .map((variable): [string, string] => [
      variable.slice(VARIABLE_PREFIX.length),
      env[variable] ?? '',
    ])
    .filter(([name]) => !SET_BY_TOOLS.test(name));
}

export function assignmentsInFile(path: string): [name: string, value: string][] {
  const status = statOf(path);
  if (!status?.isFile() || status.size > LARGEST_PARAMS_FILE) return [];
  return [...readParamsLines(readText(path))].flatMap(({ assignments }) =>
    assignments.map(({ name, value }): [string, string] => [name, value]),
  );
}

function valuesIn(catalogue: Catalogue, path: string): [string, string][] {
  return assignmentsInFile(path).map(([name, value]) => [mainName(catalogue, name), value]);
}

/** Later wins: the user's file beats the installation's. */
export function parameterFiles(configFolder: string, env: NodeJS.ProcessEnv): string[] {
  return (
    env.OMPI_MCA_mca_base_param_files?.split(',').toReversed() ?? [
      join(configFolder, 'openmpi-mca-params.conf'),
      ...(env.HOME ? [join(env.HOME, '.openmpi/mca-params.conf')] : []),
    ]
  );
}

export function valuesInFiles(catalogue: Catalogue, env: NodeJS.ProcessEnv): Map<string, string> {
  return new Map(
    parameterFiles(catalogue.configFolder, env).flatMap((path) => valuesIn(catalogue, path)),
  );
}

export function filesIn(folders: readonly string[]): string[] {
  return folders.flatMap(namesIn);
}

export function overrideFile(catalogue: Catalogue): string {
  return join(catalogue.configFolder, 'openmpi-mca-params-override.conf');
}

/** The administrator's values, which beat all others. */
export function overridingValues(catalogue: Catalogue): Map<string, string> {
  return new Map(valuesIn(catalogue, overrideFile(catalogue)));
}
