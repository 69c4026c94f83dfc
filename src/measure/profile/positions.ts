// Where the ranks were when the job was cut short.
import { constants } from 'node:os';
import type { RankReport } from '../../launch/job-report.ts';
import type { Partner, ThreadPosition } from '../../launch/rank-profile.ts';
import type { Position } from '../../records/schema.ts';

type Place = Pick<Position, 'place' | 'function' | 'seconds'>;

/** A rank that entered or left MPI more recently than this was still at work. */
const STUCK_AFTER_NS = 1e8;

function partnerText(word: string, { rank, tag }: Partner): string {
  const who = rank === 'any' ? 'any source' : (rank ?? 'another job');
  return `${word} ${who}, ${tag === 'any' ? 'any tag' : `tag ${tag}`}`;
}

function callText({
  function: name,
  call,
  requests = 1,
  origin,
  to,
  from,
}: ThreadPosition): string {
  const subject = origin ? `${name} for ${origin}` : name;
  const partners = [to && partnerText('to', to), from && partnerText('from', from)].filter(Boolean);
  if (partners.length > 0) return `${subject} ${partners.join(' and ')}`;
  const awaited = requests > 1 ? `${subject} on ${requests} requests` : subject;
  return call === undefined ? awaited : `${awaited}, call ${call}`;
}

function threadPlace(threads: readonly ThreadPosition[]): Place | undefined {
  const inside = threads.filter(({ isInside }) => isInside);
  const stuck = inside.filter(({ ns }) => ns >= STUCK_AFTER_NS).toSorted((a, b) => b.ns - a.ns);
  const [longest] = stuck;
  if (longest) {
    const place = [...new Set(stuck.map(callText))].toSorted().join('; another thread in ');
    return { place, function: longest.function, seconds: longest.ns / 1e9 };
  }
  const [latest] = threads.toSorted((a, b) => a.ns - b.ns);
  if (!latest) return undefined;
  if (latest.ns < STUCK_AFTER_NS)
    return { place: `still calling MPI, last ${latest.function}`, function: null, seconds: null };
  return {
    place: `outside MPI, after ${callText(latest)}`,
    function: null,
    seconds: latest.ns / 1e9,
  };
}

function endingOf({ end, abort, toldToStop }: RankReport): string | undefined {
  if (abort) return 'called MPI_Abort';
  if (!end || toldToStop) return undefined;
  const signal = Object.entries(constants.signals).find(([, number]) => number === end.signal)?.[0];
  return end.signal
    ? `killed by ${signal ?? `signal ${end.signal}`}`
    : `exited with status ${end.code}`;
}

function saying(place: string, inside: string | null = null): Place {
  return { place, function: inside, seconds: null };
}

function placeOf(rank: RankReport, ending: string | undefined): Place {
  const { phase, profile, host, isCutOff } = rank;
  if (isCutOff) return saying(`not known, as ${host} did not answer`);
  if (phase === 'finalized') return saying(`${ending ?? 'running'} after MPI_Finalize`);
  if (phase === 'before_mpi') return saying(`${ending ?? 'running'} before MPI_Init`);
  if (phase === 'in_init')
    return ending ? saying(`${ending} in MPI_Init`) : saying('MPI_Init', 'MPI_Init');
  const threads = profile?.threads ?? [];
  if (!ending) return threadPlace(threads) ?? saying('somewhere after MPI_Init');
  const last = threads.find(({ isInside }) => isInside) ?? threads[0];
  if (!last || rank.abort) return saying(ending);
  return saying(`${ending} ${last.isInside ? 'in' : 'after'} ${callText(last)}`);
}

/** In the order of each group's first rank. */
export function positionsOf(ranks: readonly RankReport[]): Position[] {
  const groups = new Map<string, Position>();
  for (const rank of ranks) {
    const ending = rank.isCutOff ? undefined : endingOf(rank);
    const place = { ...placeOf(rank, ending), ended: ending !== undefined };
    const same: Position = groups.get(place.place) ?? { ranks: [], ...place };
    same.ranks.push(rank.rank);
    if (same.seconds !== null) same.seconds = Math.min(same.seconds, place.seconds ?? Infinity);
    groups.set(place.place, same);
  }
  return [...groups.values()];
}
