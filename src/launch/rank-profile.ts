// A rank's counters, summed over its threads; native/rank/profile.c writes them.

export interface Tally {
  count: number;
  bytes: number;
  ns: number;
}

export interface PathTally extends Tally {
  name: string;
  accelerated: boolean;
}

export interface FunctionTally extends Tally {
  name: string;
  /** Only the collectives that the library serves have these. */
  paths?: PathTally[];
  /** The least bytes of a size class, and its calls. */
  sizes?: [bytes: number, count: number][];
}

/** A rank of MPI_COMM_WORLD, or null for a process outside it. */
export interface Partner {
  rank: number | 'any' | null;
  tag?: number | 'any';
}

/** A thread's latest call. */
export interface ThreadPosition {
  function: string;
  isInside: boolean;
  /** Counted from 1; missing after a pause by MPI_Pcontrol. */
  call?: number;
  /** Since it entered or left the call, to within a tick of the kernel. */
  ns: number;
  /** What a wait is for: so many requests, and the function that made the only one. */
  requests?: number;
  origin?: string;
  to?: Partner;
  from?: Partner;
}

export interface RankProfile {
  /** From MPI_Init to MPI_Finalize or its end, less pauses. */
  wallNs: number;
  wasPaused: boolean;
  /** Memory for some of its counters could not be had. */
  hasLoss: boolean;
  functions: FunctionTally[];
  /** What it sent, and what it fetched by one-sided calls. Peer -1 stands for all that are not listed. */
  sent: [peer: number, messages: number, bytes: number][];
  fetched: [peer: number, messages: number, bytes: number][];
  /** When the job began to be ended, or else at the rank's end. MPI_Init's thread is first. */
  threads: ThreadPosition[];
}
