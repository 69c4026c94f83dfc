// The rules with `han=`, as parameters of Open MPI. Those hold for a whole job.
import { type Collective, HOST } from '../collectives.ts';
import { releaseOf } from '../rules/release.ts';
import type { Rule } from './rule.ts';

export const HAN_WAYS = ['pipelined', 'simple'];
/** By default hpcrun leaves none of their calls to the MPI, so HAN's parameters touch no others. */
export const HAN_COLLECTIVES: readonly Collective[] = ['bcast', 'reduce', 'allreduce'];
export const SERVED_BY_HAN: readonly Collective[] = [
  'bcast',
  'reduce',
  'allreduce',
  'barrier',
  'gather',
  'scatter',
  'allgather',
];
/** Open MPI 5's default: above tuned's and below hpcrun's. */
export const HAN_PRIORITY = 35;
const TUNED_MODULE = '3';
/** Before these releases, the pipeline crashes in a large call with MPI_IN_PLACE. */
const PIPELINE_MENDED: Partial<Record<Collective, string>> = { allreduce: '4.1.6', reduce: '5' };

type Choice = Pick<Rule, 'collective' | 'algorithm' | 'han' | 'segment'>;

export function isHanFirst(version: string): boolean {
  return releaseOf(version).atLeast('5');
}

export function hasSafePipeline(collective: Collective, version: string): boolean {
  return releaseOf(version).atLeast(PIPELINE_MENDED[collective] ?? '0');
}

/** A collective's first choice decides. */
export function hanParameters(choices: readonly Choice[], version: string): Record<string, string> {
  if (!choices.some(({ han }) => han)) return {};
  const mustRaise = !isHanFirst(version);
  const parameters = SERVED_BY_HAN.flatMap((collective): [string, string][] => {
    const own = choices.find((choice) => choice.collective === collective && choice.han);
    const simple = `coll_han_use_simple_${collective}`;
    if (own?.han === 'pipelined' && hasSafePipeline(collective, version))
      return own.segment ? [[`coll_han_${collective}_segsize`, String(own.segment)]] : [];
    if (own) return [[simple, 'true']];
    if (!mustRaise) return [];
    // The rest stays with tuned, but for allreduce, which 4.1 cannot pass on without crashing.
    if (collective === 'allreduce') return [[simple, 'true']];
    return [[`coll_han_${collective}_dynamic_global_communicator_module`, TUNED_MODULE]];
  });
  return {
    ...(mustRaise ? { coll_han_priority: String(HAN_PRIORITY) } : {}),
    ...Object.fromEntries(parameters),
  };
}

/** Whether the parameters of one would keep the other from running as it was measured. */
export function clash(a: Choice, b: Choice, version: string): boolean {
  if (a.algorithm !== HOST || b.algorithm !== HOST || (!a.han && !b.han)) return false;
  if (a.collective === b.collective) return a.han !== b.han || a.segment !== b.segment;
  return (
    !isHanFirst(version) && [a, b].some(({ collective, han }) => collective === 'allreduce' && !han)
  );
}
