// Ranks whose counters are not there, and why.
import type { JobReport, RankReport } from '../../launch/job-report.ts';
import type { MissingRanks } from '../../records/schema.ts';

function reasonFor({ profile, phase, isCutOff }: RankReport): string | undefined {
  if (profile) return profile.hasLoss ? 'no memory could be mapped for the counters' : undefined;
  if (isCutOff) return 'the host was lost before the counters arrived';
  return phase === 'before_mpi'
    ? "MPI_Init was not called through hpcrun's library"
    : 'MPI_Init did not return';
}

export function missingRanks({ ranks, size }: JobReport): MissingRanks[] {
  const groups = new Map<string, MissingRanks>();
  const note = (rank: number, host: string | null, reason: string): void => {
    const key = `${reason} ${host}`;
    const group = groups.get(key) ?? { ranks: [], host, reason };
    group.ranks.push(rank);
    groups.set(key, group);
  };
  const started = new Map(ranks.map((entry) => [entry.rank, entry]));
  for (let rank = 0; rank < size; rank++) {
    const entry = started.get(rank);
    const reason = entry ? reasonFor(entry) : 'no start was seen';
    if (reason) note(rank, entry?.host ?? null, reason);
  }
  return [...groups.values()];
}
