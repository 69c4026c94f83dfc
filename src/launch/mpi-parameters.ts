// Open MPI's parameters for one launch.
import { notice } from '../base/terminal.ts';
import { shortened } from '../base/units.ts';
import { belongsToRuntime, type Catalogue, onlyLauncherReads } from '../settings/mca/catalogue.ts';
import { keyOf, parameterOf } from '../settings/mca/keys.ts';
import { makePlan } from '../settings/mca/plan.ts';
import { parametersIn } from '../settings/mca/surroundings.ts';
import type { Settings } from '../settings/resolve.ts';
import { describeMpi, type Mpi } from '../toolchain/mpi-probe.ts';
import { loadCatalogue, NoCatalogue } from '../toolchain/ompi-info.ts';

export interface ParameterRequest {
  mpi: Mpi;
  settings: Settings;
  env: NodeJS.ProcessEnv;
  /** Undefined where the placement is unknown. */
  ranksPerHost: readonly number[] | undefined;
  /** Whether the ranks will load hpcrun's library. */
  preloads?: boolean;
}

export interface MpiParameters {
  /** Open MPI's own. */
  ranks: Record<string, string>;
  /** Those of PRRTE, Open MPI 5's launcher. */
  runtime: Record<string, string>;
  /** The names, from both, that do nothing in the environment of a rank. */
  launcherOnly: string[];
}

const FORCED_ALLREDUCE = 'coll_tuned_allreduce_algorithm';

function servesAllreduce({ settings, ranksPerHost, preloads }: ParameterRequest): boolean {
  return (
    preloads === true &&
    ranksPerHost?.length === 1 &&
    Number(settings['coll.priority']) >= 0 &&
    settings['coll.allreduce.algorithm'] !== 'host'
  );
}

export function parametersAmong(settings: Settings): [string, string][] {
  return Object.entries(settings).flatMap(([key, value]): [string, string][] => {
    const name = parameterOf(key);
    return name === undefined ? [] : [[name, String(value)]];
  });
}

async function catalogueIfAny(mpi: Mpi): Promise<Catalogue | undefined> {
  try {
    return await loadCatalogue(mpi);
  } catch (error) {
    if (!(error instanceof NoCatalogue)) throw error;
    notice(`${error.message}. They go to it unchecked.`);
    return undefined;
  }
}

/** Refuses a bad setting, and says what will have no effect. */
export async function planParameters(request: ParameterRequest): Promise<MpiParameters> {
  const { mpi, env, ranksPerHost } = request;
  const settings = parametersAmong(request.settings);
  if (mpi.family !== 'openmpi') {
    const keys = settings.map(([name]) => shortened(keyOf(name)));
    const fact = keys.length === 1 ? 'is for Open MPI and has' : 'are for Open MPI and have';
    if (keys.length > 0) notice(`${keys.join(', ')} ${fact} no effect with ${describeMpi(mpi)}`);
    return { ranks: {}, runtime: {}, launcherOnly: [] };
  }
  const variables = parametersIn(env);
  const catalogue = settings.length + variables.length > 0 ? await catalogueIfAny(mpi) : undefined;
  if (!catalogue) return { ranks: Object.fromEntries(settings), runtime: {}, launcherOnly: [] };

  const { parameters, notices } = makePlan(catalogue, { settings, variables, env, ranksPerHost });
  for (const message of notices) notice(message);
  if (parameters.has(FORCED_ALLREDUCE) && servesAllreduce(request))
    notice(
      `hpcrun serves most MPI_Allreduce calls on one host itself, out of the reach of ${keyOf(FORCED_ALLREDUCE)}; add --set coll.priority=-1 to pass them on`,
    );
  const isRuntime = ([name]: [string, string]): boolean => belongsToRuntime(catalogue, name);
  return {
    ranks: Object.fromEntries([...parameters].filter((entry) => !isRuntime(entry))),
    runtime: Object.fromEntries([...parameters].filter(isRuntime)),
    launcherOnly: [...parameters.keys()].filter((name) => onlyLauncherReads(catalogue, name)),
  };
}
