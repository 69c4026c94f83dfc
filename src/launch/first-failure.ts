// Which rank or host failed first. The others are its victims.
import { constants } from 'node:os';
import { listed } from '../base/units.ts';
import type { JobReport, RankReport } from './job-report.ts';
import { failure, type Outcome, refusal } from './outcome.ts';
import { REMEDIES, remedyForSignal, remedyForStatus } from './remedies.ts';

interface Event {
  outcome: Outcome;
  ns: number;
  /** Missing for a host's failure. */
  rank?: number;
}

/** A rank's end is noted when its parent gets to run, so closer ends than this can be out of order. */
const TIE_NS = 100e6;
/** Open MPI 5 ends a rank with MPI_ERR_UNKNOWN when its connection to a dying one closes. */
const PEER_LOSS_STATUS = 14;
/** By how much a consequence may be noted before its cause. */
const CONSEQUENCE_LEAD_NS = 1e9;

export function signalName(signal: number): string {
  return (
    Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ??
    `signal ${signal}`
  );
}

function faultOf(
  { rank, host, abort, end, phase, toldToStop }: RankReport,
  isSlurm: boolean,
): Outcome | undefined {
  const it = (status: number, what: string, remedy?: string): Outcome =>
    failure(status, `rank ${rank} ${what} on ${host}`, remedy);
  if (abort)
    return it(
      abort.code & 255 || 1,
      `called MPI_Abort with code ${abort.code}`,
      REMEDIES.ownOutput,
    );
  if (!end || toldToStop) return undefined;
  if (phase === 'in_init' && end.code)
    return it(
      end.code,
      `exited with status ${end.code}`,
      isSlurm ? `It failed inside MPI_Init. ${REMEDIES.slurmPlugin}` : REMEDIES.failedInit,
    );
  if (end.signal) {
    const name = signalName(end.signal);
    return it(128 + end.signal, `was killed by ${name}`, remedyForSignal(name));
  }
  if (end.code)
    return it(
      end.code,
      `exited with status ${end.code}`,
      remedyForStatus(end.code, signalName(end.code - 128)),
    );
  return phase === 'in_init' || phase === 'in_mpi'
    ? it(1, 'exited without calling MPI_Finalize', REMEDIES.finalize)
    : undefined;
}

function eventOf(report: RankReport, isSlurm: boolean): Event | undefined {
  const { rank, host, abort, end, phase, orphaning } = report;
  const ns = (abort ?? end)?.ns ?? 0;
  const outcome = faultOf(report, isSlurm);
  const isPeerLoss = phase === 'in_mpi' && !abort && end?.code === PEER_LOSS_STATUS;
  if (outcome) return { outcome, rank, ns: ns + (isPeerLoss ? CONSEQUENCE_LEAD_NS : 0) };
  if (!orphaning) return undefined;
  return {
    outcome: refusal(
      `the launcher's process on ${host} died while the job ran`,
      remedyForSignal('SIGKILL'),
    ),
    ns: orphaning.ns + TIE_NS,
  };
}

export function firstFailure({ ranks, lost }: JobReport, isSlurm: boolean): Outcome | undefined {
  const events = ranks.flatMap((rank) => eventOf(rank, isSlurm) ?? []);
  if (lost)
    events.push({
      outcome: refusal(`lost ${lost.host} while the job ran: ${lost.reason}`, REMEDIES.lostHost),
      ns: lost.ns,
    });
  const [first, ...later] = events.toSorted((a, b) => a.ns - b.ns);
  if (first?.rank === undefined) return first?.outcome;
  const tied = later.flatMap(({ rank, ns }) =>
    rank !== undefined && ns < first.ns + TIE_NS ? String(rank) : [],
  );
  if (tied.length === 0) return first.outcome;
  const others = `${tied.length > 1 ? 'ranks' : 'rank'} ${listed(tied)}`;
  return {
    ...first.outcome,
    message: `${first.outcome.message}, and ${others} failed at about the same time`,
  };
}
