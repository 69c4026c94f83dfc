// How a job ended. Launchers disagree about statuses, so the ranks' own ends decide.
import { constants } from 'node:os';
import { formatSeconds, listed } from '../base/units.ts';
import { firstFailure } from './first-failure.ts';
import type { JobReport } from './job-report.ts';
import { failure, type Outcome, refusal } from './outcome.ts';
import { REMEDIES } from './remedies.ts';

function findSingletons({ ranks, size }: JobReport, isSlurm: boolean): Outcome | undefined {
  const seen = ranks.find(({ worldSize }) => worldSize > 0 && worldSize !== size)?.worldSize;
  if (seen === undefined) return undefined;
  const fact = `asked for ${size} ranks, but the program saw a world of ${seen}`;
  if (seen > 1) return refusal(fact, REMEDIES.nestedLauncher);
  return refusal(
    `${fact}: it started as ${size} singletons instead of one job`,
    isSlurm ? REMEDIES.slurmPlugin : REMEDIES.wrongLauncher,
  );
}

function findRefusal(report: JobReport, isSlurm: boolean): Outcome | undefined {
  if (report.stall) {
    const { hosts, seconds } = report.stall;
    return refusal(
      `the launcher started no rank on ${listed(hosts) || 'some hosts'} for ${formatSeconds(seconds)}`,
      REMEDIES.stall,
    );
  }
  if (report.ranks.length === 0 && !report.lost)
    return refusal('the launcher started no rank; its messages are above');
  const refusing = report.ranks.find((rank) => rank.refusal);
  return refusing
    ? refusal(`rank ${refusing.rank} on ${refusing.host}: ${refusing.refusal}`)
    : findSingletons(report, isSlurm);
}

function outputFailure({ unwritable }: JobReport): Outcome | undefined {
  if (!unwritable) return undefined;
  return unwritable.hasReaderGone
    ? failure(128 + constants.signals.SIGPIPE, "the reader of the job's output has gone")
    : refusal(`cannot write the job's output: ${unwritable.reason}`);
}

function failureWithoutCulprit(
  { ranks, size, launcherStatus }: JobReport,
  isSlurm: boolean,
): Outcome | undefined {
  const awaited = ranks.reduce(
    (most, { phase, inits }) => (phase === 'in_init' ? Math.max(most, inits) : most),
    0,
  );
  const early = ranks.find(({ inits, end, toldToStop }) => inits < awaited && end && !toldToStop);
  if (early) {
    const fact = `rank ${early.rank} exited without calling MPI_Init on ${early.host}, while the others waited for it`;
    return failure(1, fact, REMEDIES.init);
  }
  const ender = isSlurm ? 'Slurm or the MPI' : 'the MPI';
  if (launcherStatus !== 0)
    return failure(
      launcherStatus,
      `${ender} ended the job with status ${launcherStatus}; its messages are above`,
    );
  const allEndedWell =
    ranks.length === size && ranks.every(({ end }) => end?.code === 0 && end.signal === 0);
  return allEndedWell
    ? undefined
    : failure(1, `${ender} ended the job before all ranks had finished`);
}

export function diagnose(report: JobReport, isSlurm: boolean): Outcome {
  return (
    findRefusal(report, isSlurm) ??
    firstFailure(report, isSlurm) ??
    outputFailure(report) ??
    failureWithoutCulprit(report, isSlurm) ?? { kind: 'success', status: 0, message: undefined }
  );
}
