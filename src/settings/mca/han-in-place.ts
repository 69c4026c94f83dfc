// Open MPI 4.1's HAN mishandles MPI_IN_PLACE in some of its algorithms.
import { releaseOf } from '../rules/release.ts';
import { type Catalogue, lookUp, titleOf } from './catalogue.ts';
import { isActive, type Values } from './combinations.ts';
import { whyHanIsUnused } from './han.ts';

/** The pipelines step through the send buffer even if it is MPI_IN_PLACE. */
const FAULTS = [
  {
    collective: 'allreduce',
    mendedIn: '4.1.6',
    inSimple: false,
    outcome: 'crashes in a large MPI_Allreduce',
  },
  {
    collective: 'reduce',
    mendedIn: '5.0.0',
    inSimple: false,
    outcome: 'crashes in a large MPI_Reduce',
  },
  {
    collective: 'gather',
    mendedIn: '5.0.0',
    inSimple: true,
    outcome: 'gives wrong data in MPI_Gather',
  },
];

export interface InPlaceFault {
  /** The parameter that avoids it, and how. */
  name: string;
  value: string;
  warning: string;
}

/** Those that a job with these values could meet. */
export function inPlaceFaults(
  catalogue: Catalogue,
  values: Values,
  ranksPerHost: readonly number[] | undefined,
): InPlaceFault[] {
  if (whyHanIsUnused(catalogue, values, ranksPerHost)) return [];
  const has = (name: string): boolean => isActive(catalogue, name, values.get(name));
  return FAULTS.flatMap(({ collective, mendedIn, inSimple, outcome }) => {
    const name = `coll_han_use_simple_${collective}`;
    const isUsed = inSimple ? has(name) : !has(name) && !has('coll_han_reproducible');
    if (!isUsed || !lookUp(catalogue, name) || releaseOf(catalogue.version).atLeast(mendedIn))
      return [];
    const value = inSimple ? '0' : '1';
    const warning = `the HAN of ${titleOf(catalogue)} ${outcome} with MPI_IN_PLACE, unless ${name}=${value}`;
    return [{ name, value, warning }];
  });
}
