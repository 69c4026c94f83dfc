// A receive that is only posted counts its buffer, which can be far larger than the message.
import { sum } from '../../analysis/sums.ts';
import { listed } from '../../base/units.ts';
import type { FunctionCalls } from '../../records/schema.ts';
import type { Fact } from '../lines.ts';
import { bytesText } from './figures.ts';
import type { Profile } from './profile.ts';
import { matching, SEND } from './rules/finding.ts';
import { totalBytes } from './traffic-sums.ts';

const CLEAR_EXCESS = 1.5;

const POSTED = /^MPI_Im?recv$/;
const START = /^MPI_Start(all)?$/;
const ONE_SIDED = /^MPI_(R?(put|get|accumulate|get_accumulate)|Fetch_and_op|Compare_and_swap)$/i;
const PERSISTENT_COLLECTIVE = /^MPI_(?![bprs]?send_|p?recv_|session_).*_init$/i;

function bytesOf(functions: readonly FunctionCalls[]): number {
  return sum(functions, ({ bytes }) => bytes);
}

/** Those whose bytes are, or include, posted room. A pause can hide MPI_Recv_init. */
export function postingFunctions(profile: Profile): FunctionCalls[] {
  const startsReceives =
    profile.record.paused || matching(profile, /^MPI_P?recv_init$/i).length > 0;
  return [...matching(profile, POSTED), ...(startsReceives ? matching(profile, START) : [])].filter(
    ({ bytes }) => bytes > 0,
  );
}

/** MPI_Start counts sends and receives as one, and only the traffic tells them apart. */
function roomAndData(profile: Profile): { room: number; data: number } {
  const of = (names: RegExp): number => bytesOf(matching(profile, names));
  const traffic = profile.traffic ? totalBytes(profile.traffic) : 0;
  const startedSends = Math.min(of(START), Math.max(0, traffic - of(SEND) - of(ONE_SIDED)));
  const isStartPlain = profile.traffic && matching(profile, PERSISTENT_COLLECTIVE).length === 0;
  const startsReceives = postingFunctions(profile).some(({ name }) => START.test(name));
  return {
    room: of(POSTED) + (isStartPlain && startsReceives ? of(START) - startedSends : 0),
    data: Math.max(0, of(SEND) + startedSends - of(/^MPI_M?recv$/i)),
  };
}

function namesIn(profile: Profile): string {
  return listed(postingFunctions(profile).map(({ name }) => name));
}

/** Null unless the room clearly exceeds what was sent. */
export function excessRoom(profile: Profile): string | null {
  const { room, data } = roomAndData(profile);
  if (!(room > CLEAR_EXCESS * data)) return null;
  return `${namesIn(profile)}: ${bytesText(room)} is room posted; the counted sends fill at most ${bytesText(data)} of it`;
}

export function roomFacts(profile: Profile): Fact[] {
  const excess = excessRoom(profile);
  return excess ? [['bytes', excess]] : [];
}

export function roomNotes(profile: Profile): string[] {
  const names = namesIn(profile);
  return names ? [`In ${names}, a receive's bytes are the room posted, not what arrived.`] : [];
}
