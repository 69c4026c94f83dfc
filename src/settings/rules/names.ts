// Open MPI's names. A name's place in its list is its number.
import type { Release } from './release.ts';

export const COLLECTIVES = [
  'allgather',
  'allgatherv',
  'allreduce',
  'alltoall',
  'alltoallv',
  'alltoallw',
  'barrier',
  'bcast',
  'exscan',
  'gather',
  'gatherv',
  'reduce',
  'reduce_scatter',
  'reduce_scatter_block',
  'scan',
  'scatter',
  'scatterv',
  'neighbor_allgather',
  'neighbor_allgatherv',
  'neighbor_alltoall',
  'neighbor_alltoallv',
  'neighbor_alltoallw',
];

export const LEVELS = ['intra_node', 'inter_node', 'global_communicator'];

/** Names apart by spaces; `name:5.0` came with that release. */
const COMPONENTS = 'self basic libnbc tuned sm adapt han xhc:6.0';
const COMPONENT = new RegExp(
  `^(?:${COMPONENTS.replace(/:\S+/g, '').replaceAll(' ', '|')})(?:@|$)`,
  'i',
);

const HAN_ALGORITHMS: Record<string, string> = {
  allgather: 'intra simple',
  allreduce: 'intra simple reproducible',
  alltoall: 'smsc:6.0',
  alltoallv: 'smsc:6.0',
  barrier: 'simple',
  bcast: 'intra simple',
  gather: 'intra simple',
  gatherv: 'intra:6.0',
  reduce: 'intra simple reproducible',
  scatter: 'intra simple',
  scatterv: 'intra:6.0',
};

const TUNED_ALGORITHMS: Record<string, string> = {
  allgather:
    'linear bruck recursive_doubling ring neighbor two_proc sparbit:5.0 direct-messaging:6.0',
  allgatherv: 'default bruck ring neighbor two_proc sparbit:5.0',
  allreduce:
    'basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner allgather_reduce:6.0',
  alltoall: 'linear pairwise modified_bruck linear_sync two_proc',
  alltoallv: 'basic_linear pairwise',
  barrier: 'linear double_ring recursive_doubling bruck two_proc tree',
  bcast:
    'basic_linear chain pipeline split_binary_tree binary_tree binomial knomial scatter_allgather scatter_allgather_ring',
  exscan: 'linear recursive_doubling',
  gather: 'basic_linear binomial linear_sync',
  reduce: 'linear chain pipeline binary binomial in-order_binary rabenseifner knomial:6.0',
  reduce_scatter: 'non-overlapping recursive_halving ring butterfly',
  reduce_scatter_block: 'basic_linear recursive_doubling recursive_halving butterfly',
  scan: 'linear recursive_doubling',
  scatter: 'basic_linear binomial linear_nb:4.1',
};

function namesIn(release: Release, list: string | undefined): string[] {
  return (list?.split(' ') ?? []).flatMap((entry) => {
    const [name = '', since] = entry.split(':');
    return since === undefined || release.atLeast(since) ? [name] : [];
  });
}

export function hanComponents(release: Release): string[] {
  return namesIn(release, COMPONENTS);
}

/** From number 1; 0 is HAN's own choice. Empty where HAN does not run the collective. */
export function hanAlgorithms(release: Release, collective: string): string[] {
  return namesIn(release, HAN_ALGORITHMS[collective]);
}

/** From number 1; 0 is tuned's own choice. Empty where tuned does not run the collective. */
export function tunedAlgorithms(release: Release, collective: string): string[] {
  return namesIn(release, TUNED_ALGORITHMS[collective]);
}

/** `MPI_Allreduce` and `allreduce` alike. */
export function plainName(word: string): string {
  return word.toLowerCase().replace(/^mpi_/, '');
}

export function isComponent(word: string): boolean {
  return COMPONENT.test(word);
}

export function isCollectiveOrLevel(word: string): boolean {
  const name = plainName(word);
  return COLLECTIVES.includes(name) || LEVELS.includes(name);
}
