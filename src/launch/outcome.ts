// How a job ended. Launchers disagree about statuses, so the ranks' own ends decide.
import { constants } from 'node:os';
import { formatSeconds, listed } from '../base/units.ts';
import type { JobReport, RankReport } from './job-report.ts';
import { remedyForSignal, remedyForStatus } from './remedies.ts';

export interface Outcome {
  kind: 'success' | 'failure' | 'refusal' | 'timeout' | 'interruption';
  /** As `hpcrun run` exits. */
  status: number;
  message: string | undefined;
  remedy?: string;
}

export const TIMEOUT_STATUS = 124;
export const REFUSAL_STATUS = 125;

type Failure = Outcome & { ns: number; rank?: number; isPeerLoss?: boolean };

/** A rank's end is noted when its parent gets to run, so closer ends than this can be out of order. */
const TIE_NS = 100e6;
/** Open MPI 5 ends a rank with MPI_ERR_UNKNOWN when its connection to a dying one closes. */
const PEER_LOSS_STATUS = 14;
const PEER_LOSS_LEAD_NS = 1e9;

function signalName(signal: number): string {
  return (
    Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ??
    `signal ${signal}`
  );
}

function failure(status: number, message: string, remedy: string | undefined): Outcome {
  return { kind: 'failure', status, message, remedy };
}

function refusal(message: string, remedy?: string): Outcome {
  return { kind: 'refusal', status: REFUSAL_STATUS, message, remedy };
}

/** What a rank did wrong by itself; one that the launcher stopped is a victim. */
function ownFailure({
  rank,
  host,
  abort,
  end,
  phase,
  toldToStop,
}: RankReport): Failure | undefined {
  const at = (ns: number, status: number, what: string, remedy: string | undefined): Failure => ({
    ...failure(status, `rank ${rank} ${what} on ${host}`, remedy),
    ns,
    rank,
    isPeerLoss: phase === 'in_mpi' && !abort && status === PEER_LOSS_STATUS,
  });
  if (abort) {
    const remedy = "The program's own output should say why.";
    return at(abort.ns, abort.code & 255 || 1, `called MPI_Abort with code ${abort.code}`, remedy);
  }
  if (!end || toldToStop) return undefined;
  if (end.signal) {
    const name = signalName(end.signal);
    return at(end.ns, 128 + end.signal, `was killed by ${name}`, remedyForSignal(name));
  }
  if (end.code)
    return at(
      end.ns,
      end.code,
      `exited with status ${end.code}`,
      remedyForStatus(end.code, signalName(end.code - 128)),
    );
  return phase === 'in_init' || phase === 'in_mpi'
    ? at(
        end.ns,
        1,
        'exited without calling MPI_Finalize',
        'Call it on every path to the end, or MPI_Abort after an error.',
      )
    : undefined;
}

function findSingletons({ ranks, size }: JobReport, isSlurm: boolean): Outcome | undefined {
  const seen = ranks.find(({ worldSize }) => worldSize > 0 && worldSize !== size)?.worldSize;
  if (seen === undefined) return undefined;
  const fact = `asked for ${size} ranks, but the program saw a world of ${seen}`;
  if (seen > 1)
    return refusal(fact, 'Let the script start the program itself, not through a launcher.');
  return refusal(
    `${fact}: it started as ${size} singletons instead of one job`,
    isSlurm
      ? 'Name the plugin that its MPI speaks in launch.slurm_mpi (see `srun --mpi=list`), or set launch.launcher=mpiexec.'
      : "The launcher does not fit the program's MPI library. Choose that MPI with --mpi, and see `hpcrun doctor`.",
  );
}

function findRefusal(report: JobReport, isSlurm: boolean): Outcome | undefined {
  if (report.stall) {
    const { hosts, seconds } = report.stall;
    return refusal(
      `the launcher started no rank on ${listed(hosts) || 'some hosts'} for ${formatSeconds(seconds)}`,
      'Its daemons must connect back to this host: check names and firewalls, or set launch.interfaces. A slow cluster needs a higher launch.connect_timeout.',
    );
  }
  if (report.ranks.length === 0 && !report.lost)
    return refusal('the launcher started no rank; its messages are above');
  const refusing = report.ranks.find((rank) => rank.refusal);
  return refusing
    ? refusal(`rank ${refusing.rank} on ${refusing.host}: ${refusing.refusal}`)
    : findSingletons(report, isSlurm);
}

function hostLoss({ lost }: JobReport): Failure[] {
  if (!lost) return [];
  const remedy = 'Check that the host and its network are up.';
  return [
    { ...refusal(`lost ${lost.host} while the job ran: ${lost.reason}`, remedy), ns: lost.ns },
  ];
}

function failureWithoutCulprit({ ranks, size, launcherStatus }: JobReport): Outcome | undefined {
  const awaited = ranks.reduce(
    (most, { phase, inits }) => (phase === 'in_init' ? Math.max(most, inits) : most),
    0,
  );
  const early = ranks.find(({ inits, end, toldToStop }) => inits < awaited && end && !toldToStop);
  if (early) {
    return failure(
      1,
      `rank ${early.rank} exited without calling MPI_Init on ${early.host}, while the others waited for it`,
      'Every rank must run the MPI program.',
    );
  }
  if (launcherStatus !== 0)
    return failure(
      launcherStatus,
      `the MPI ended the job with status ${launcherStatus}; its messages are above`,
      undefined,
    );
  const allEndedWell =
    ranks.length === size && ranks.every(({ end }) => end?.code === 0 && end.signal === 0);
  return allEndedWell
    ? undefined
    : failure(1, 'the MPI ended the job before all ranks had finished', undefined);
}

function timeOf({ ns, isPeerLoss }: Failure): number {
  return ns + (isPeerLoss ? PEER_LOSS_LEAD_NS : 0);
}

function firstFailure(report: JobReport): Outcome | undefined {
  const failures = [...report.ranks.flatMap((rank) => ownFailure(rank) ?? []), ...hostLoss(report)];
  const [first, ...later] = failures.toSorted((a, b) => timeOf(a) - timeOf(b));
  if (!first) return undefined;
  const tied = later.filter(
    (other) => other.rank !== undefined && timeOf(other) < timeOf(first) + TIE_NS,
  );
  if (tied.length === 0) return first;
  const ranks = `${tied.length > 1 ? 'ranks' : 'rank'} ${listed(tied.map(({ rank }) => String(rank)))}`;
  return { ...first, message: `${first.message}, and ${ranks} failed at about the same time` };
}

export function diagnose(report: JobReport, isSlurm: boolean): Outcome {
  return (
    findRefusal(report, isSlurm) ??
    firstFailure(report) ??
    failureWithoutCulprit(report) ?? { kind: 'success', status: 0, message: undefined }
  );
}

/** The cause and what to do about it, as one message. */
export function explainOutcome({
  message,
  remedy,
}: Pick<Outcome, 'message' | 'remedy'>): string | undefined {
  return remedy ? `${message}. ${remedy}` : message;
}
