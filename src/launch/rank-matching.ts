// The ledger of a rank's matcher; native/rank/matching.c writes it.

/** A negative source or tag is a wildcard. The source is a rank of the entry's communicator. */
export interface ListedEntry {
  source: number;
  tag: number;
  isInWorld: boolean;
}

export interface QueueLedger {
  waiting: number;
  /** In one communicator. */
  deepest: number;
  entered: number;
  searches: number;
  /** The older entries that a list would have walked over, in all searches. */
  passed: number;
  /** The oldest few. Missing if the queue has changed since the rank last waited. */
  listed?: ListedEntry[];
}

export type MatchMode = 'off' | 'threads' | 'ranks_differ' | 'auto' | 'always';

export interface RankMatching {
  mode: MatchMode;
  kernel: string;
  engagements: number;
  backOffs: number;
  memoryBackOffs: number;
  handOvers: number;
  takenBack: number;
  posted: QueueLedger;
  unexpected: QueueLedger;
}
