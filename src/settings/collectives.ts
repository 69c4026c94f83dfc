// The collectives that the library serves, and the algorithms that each has at each level.

export const COLLECTIVES = [
  'barrier',
  'bcast',
  'reduce',
  'allreduce',
  'gather',
  'scatter',
  'allgather',
  'allgatherv',
  'alltoall',
  'reduce_scatter_block',
] as const;

export type Collective = (typeof COLLECTIVES)[number];
