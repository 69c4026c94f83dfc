// What the keepers saw; native/rank/report.c writes it.
import type { Phase, RankProfile } from './rank-profile.ts';

export interface RankEntry {
  rank: number;
  /** As far as the library saw; `before_mpi` without it. */
  phase: Phase;
  /** How often it has entered MPI_Init: a script may run several programs in turn. */
  inits: number;
  toldToStop: boolean;
  /** The launcher's process that started it died first. */
  orphaning?: { ns: number };
  worldSize: number;
  /** Missing if hpcr-rank was killed too. */
  end?: { ns: number; code: number; signal: number };
  abort?: { ns: number; code: number };
  /** Set if Open MPI loaded HAN. The rival is the best of its other collectives. */
  han?: { priority: number; rivalPriority: number };
  simd: string;
  refusal: string;
}

export interface RankReport extends RankEntry {
  host: string;
  /** Missing if it never got through MPI_Init with the library, or its keeper was lost. */
  profile?: RankProfile;
  /** Its keeper never sent a last word, so this entry may be out of date. */
  isCutOff: boolean;
}

export interface JobReport {
  /** How many ranks were asked for. */
  size: number;
  launcherStatus: number;
  /** Those that started, in order. */
  ranks: RankReport[];
  /** The first host whose keeper went while the job ran. */
  lost?: { host: string; reason: string; ns: number };
  /** Set if the job's output could not be written. */
  unwritable?: { reason: string; hasReaderGone: boolean };
  /** Set if the launcher stopped starting ranks; `hosts` are the remote ones that got none. */
  stall?: { hosts: string[]; seconds: number };
}

/** Where the ranks really ran. */
export function countByHost({ ranks }: JobReport): { name: string; ranks: number }[] {
  const counts = new Map<string, number>();
  for (const { host } of ranks) counts.set(host, (counts.get(host) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, ranks: count }));
}
