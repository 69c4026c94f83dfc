// How a job ended. Launchers disagree about statuses, so the ranks' own ends decide.
import { constants } from 'node:os';
import type { JobReport, RankReport } from './job-report.ts';

export interface Outcome {
  kind: 'success' | 'failure' | 'refusal' | 'timeout' | 'interruption';
  /** As `hpcrun run` exits. */
  status: number;
  message: string | undefined;
}

export const TIMEOUT_STATUS = 124;
export const REFUSAL_STATUS = 125;

interface Failure {
  ns: number;
  status: number;
  message: string;
}

function signalName(signal: number): string {
  return (
    Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ??
    `signal ${signal}`
  );
}

/** What a rank did wrong by itself; one that the launcher stopped is a victim. */
function ownFailure(
  { abort, end, phase, toldToStop }: RankReport,
  rank: number,
): Failure | undefined {
  if (abort)
    return {
      ns: abort.ns,
      status: abort.code & 255 || 1,
      message: `rank ${rank} called MPI_Abort with code ${abort.code}`,
    };
  if (!end || toldToStop) return undefined;
  const failure = (status: number, what: string): Failure => ({
    ns: end.ns,
    status,
    message: `rank ${rank} ${what}`,
  });
  if (end.signal) return failure(128 + end.signal, `was killed by ${signalName(end.signal)}`);
  if (end.code) return failure(end.code, `exited with status ${end.code}`);
  return phase === 'in_init' || phase === 'in_mpi'
    ? failure(1, 'exited without calling MPI_Finalize')
    : undefined;
}

function findRefusal({ ranks }: JobReport): string | undefined {
  const stray = ranks.find(({ worldSize }) => worldSize > 0 && worldSize !== ranks.length);
  const wrongLauncher =
    stray &&
    `asked for ${ranks.length} ranks, but the program saw a world of ${stray.worldSize}: it was built for another MPI than the launcher's. Choose the program's MPI with --mpi.`;
  return ranks.find(({ refusal }) => refusal)?.refusal ?? wrongLauncher;
}

function failureWithoutCulprit({
  ranks,
  launcherStatus,
}: JobReport): Omit<Failure, 'ns'> | undefined {
  const early = ranks.findIndex(
    ({ phase, end, toldToStop }) => phase === 'before_mpi' && end && !toldToStop,
  );
  if (early >= 0 && ranks.some(({ phase }) => phase === 'in_init')) {
    return {
      status: 1,
      message: `rank ${early} exited without calling MPI_Init, where the others waited for it`,
    };
  }
  if (launcherStatus !== 0)
    return {
      status: launcherStatus,
      message: `the MPI ended the job with status ${launcherStatus}; its messages are above`,
    };
  const allEndedWell = ranks.every(({ end }) => end?.code === 0 && end.signal === 0);
  return allEndedWell
    ? undefined
    : { status: 1, message: 'the MPI ended the job before all ranks had finished' };
}

export function diagnose(report: JobReport): Outcome {
  const refusal = report.ranks.some(({ started }) => started)
    ? findRefusal(report)
    : 'the launcher started no rank; its messages are above';
  if (refusal) return { kind: 'refusal', status: REFUSAL_STATUS, message: refusal };
  const [first] = report.ranks
    .flatMap((rank, index) => ownFailure(rank, index) ?? [])
    .toSorted((a, b) => a.ns - b.ns);
  const failure = first ?? failureWithoutCulprit(report);
  return failure
    ? { kind: 'failure', status: failure.status, message: failure.message }
    : { kind: 'success', status: 0, message: undefined };
}
