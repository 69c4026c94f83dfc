// The rules with `tuned=`, as a rules file of Open MPI's tuned component.
import { groupedBy } from '../../base/grouped.ts';
import type { Collective } from '../collectives.ts';
import { COLLECTIVES as NUMBERED, tunedAlgorithms } from '../rules/names.ts';
import { releaseOf } from '../rules/release.ts';
import { includes, type Rule } from './rule.ts';

/** Later releases keep this one's numbers, and look rules up by the same sizes. */
export const OLDEST_RELEASE = '4.1';
/**
 * tuned obeys a rule whatever the op and types. These reductions mix up the operands of a
 * non-commutative op, and these broadcasts cut a message by counts, which may differ between ranks.
 */
const UNSAFE: Partial<Record<Collective, string[]>> = {
  bcast: ['split_binary_tree', 'scatter_allgather', 'scatter_allgather_ring'],
  allreduce: ['ring', 'segmented_ring'],
  reduce: ['chain', 'pipeline', 'binary', 'binomial'],
};
/**
 * Each rank looks these up by its own send arguments, which differ or are ignored on some, so that
 * ranks would run different algorithms.
 */
const LOOKED_UP_UNALIKE = ['gather', 'scatter', 'allgatherv'];
/** tuned looks these up by the blocks of all ranks together. */
const SUMMED = ['allgather', 'alltoall', 'reduce_scatter_block'];
/** What a forced `chain` has. The other algorithms ignore it. */
const FAN_OUT = 4;

function numbered(collective: Collective): string[] {
  return tunedAlgorithms(releaseOf(OLDEST_RELEASE), collective);
}

/** Those that are right for every op, type and number of ranks. */
export function tunedWays(collective: Collective): string[] {
  if (LOOKED_UP_UNALIKE.includes(collective)) return [];
  const unsafe = ['two_proc', ...(UNSAFE[collective] ?? [])];
  return numbered(collective).filter((name) => !unsafe.includes(name));
}

/** 0 leaves the choice to tuned. */
export function tunedNumber(collective: Collective, name: string | undefined): number {
  return name === undefined ? 0 : numbered(collective).indexOf(name) + 1;
}

export interface TunedLine {
  numbers: number[];
  comment: string;
}

/** Where the first match may change, from `first` on. */
function edgesOf(rules: readonly Rule[], field: 'ranks' | 'bytes', first: number): number[] {
  const edges = rules.flatMap((rule) => [rule[field].least, rule[field].most + 1]);
  return [first, ...new Set(edges.filter((edge) => edge > first && edge < Infinity))].toSorted(
    (a, b) => a - b,
  );
}

function blockOf(collective: Collective, all: readonly Rule[], ranks: number): TunedLine[] {
  const rules = all.filter((rule) => includes(rule.ranks, ranks));
  const scale = SUMMED.includes(collective) ? ranks : 1;
  const steps = (collective === 'barrier' ? [0] : edgesOf(rules, 'bytes', 0))
    .map((from) => ({ from, name: rules.find(({ bytes }) => includes(bytes, from))?.tuned }))
    .filter(({ name }, at, each) => at === 0 || name !== each[at - 1]?.name);
  return [
    { numbers: [ranks, steps.length], comment: 'from so many ranks on, so many rules' },
    ...steps.map(({ from, name }) => ({
      numbers: [from * scale, tunedNumber(collective, name), name ? FAN_OUT : 0, 0],
      comment: name ?? "tuned's own choice",
    })),
  ];
}

/** The first block is for one rank, because tuned also applies it to all smaller communicators. */
export function tunedLines(rules: readonly Rule[]): TunedLine[] {
  const chosen = groupedBy(
    rules.filter(({ tuned }) => tuned),
    ({ collective }) => collective,
  );
  return [
    { numbers: [chosen.size], comment: 'collectives' },
    ...[...chosen].flatMap(([collective, own]) => {
      const edges = edgesOf(own, 'ranks', 1);
      return [
        {
          numbers: [NUMBERED.indexOf(collective), edges.length],
          comment: `${collective}, and its blocks`,
        },
        ...edges.flatMap((ranks) => blockOf(collective, own, ranks)),
      ];
    }),
  ];
}
