// What the ranks' matchers did, in a size that does not grow with the job.
import { greatest, sum } from '../../analysis/sums.ts';
import type { RankReport } from '../../launch/job-report.ts';
import type { MatchMode, QueueLedger, RankMatching } from '../../launch/rank-matching.ts';
import type { Backlog, MatchCounts, Matching, QueueUse } from '../../records/schema.ts';

const MOST_RANKS_KEPT = 64;
/** As in native/match/account.h. */
const DEEP = 128;
/** Where ranks disagree, the first of these explains the job. */
const MODES: readonly MatchMode[] = ['ranks_differ', 'threads', 'always', 'auto', 'off'];

interface Ranked extends RankMatching {
  rank: number;
  isInMpi: boolean;
}

/** A false alarm keeps a message or two, and is no engagement. A slow backlog can grow without one. */
function hasEngaged({ engagements, memoryBackOffs, unexpected }: RankMatching): boolean {
  return engagements + memoryBackOffs > 0 || unexpected.deepest >= DEEP;
}

function useOf(queues: readonly QueueLedger[]): QueueUse {
  const searches = sum(queues, (queue) => queue.searches);
  return {
    deepest: greatest([0, ...queues.map(({ deepest }) => deepest)]),
    entered: sum(queues, ({ entered }) => entered),
    searches,
    mean_search: searches > 0 ? sum(queues, ({ passed }) => passed) / searches : null,
  };
}

function countsOf(ledgers: readonly RankMatching[]): MatchCounts {
  return {
    engagements: sum(ledgers, (one) => one.engagements),
    back_offs: sum(ledgers, (one) => one.backOffs),
    memory_back_offs: sum(ledgers, (one) => one.memoryBackOffs),
    hand_overs: sum(ledgers, (one) => one.handOvers),
    taken_back: sum(ledgers, (one) => one.takenBack),
    posted: useOf(ledgers.map(({ posted }) => posted)),
    unexpected: useOf(ledgers.map(({ unexpected }) => unexpected)),
  };
}

/** Those with the longest queues, in the order of their ranks. */
function kept(ledgers: readonly Ranked[], length: 'deepest' | 'waiting'): Ranked[] {
  const longest = ({ posted, unexpected }: Ranked): number =>
    Math.max(posted[length], unexpected[length]);
  return ledgers
    .toSorted((a, b) => longest(b) - longest(a))
    .slice(0, MOST_RANKS_KEPT)
    .toSorted((a, b) => a.rank - b.rank);
}

function backlogOf({ waiting, listed = [] }: QueueLedger): Backlog {
  return {
    count: waiting,
    oldest: listed.slice(0, waiting).map(({ source, tag, isInWorld }) => ({
      source: source < 0 ? null : source,
      tag: tag < 0 ? null : tag,
      in_world: isInWorld,
    })),
  };
}

/** Undefined if no rank's matcher started. */
export function sumMatching(
  ranks: readonly RankReport[],
  isCutShort: boolean,
): Matching | undefined {
  const ledgers = ranks.flatMap(({ rank, profile }) =>
    profile?.matching ? { ...profile.matching, rank, isInMpi: profile.phase === 'in_mpi' } : [],
  );
  const mode = MODES.find((name) => ledgers.some((one) => one.mode === name));
  if (!mode) return undefined;
  const engaged = ledgers.filter(hasEngaged);
  const waiting = ledgers.filter(
    ({ isInMpi, posted, unexpected }) =>
      isCutShort && isInMpi && posted.waiting + unexpected.waiting > 0,
  );
  return {
    mode,
    kernels: [...new Set(ledgers.map(({ kernel }) => kernel))].filter(Boolean),
    engaged_ranks: engaged.length,
    ...countsOf(engaged),
    by_rank: kept(engaged, 'deepest').map((one) => ({ rank: one.rank, ...countsOf([one]) })),
    waiting_ranks: waiting.length,
    waiting: kept(waiting, 'waiting').map(({ rank, posted, unexpected }) => ({
      rank,
      receives: backlogOf(posted),
      messages: backlogOf(unexpected),
    })),
  };
}
