// Who sent how much to whom.
import { sum } from '../../../analysis/sums.ts';
import type { Traffic } from '../../../records/schema.ts';
import { bytesText, exactText, roughShareText, shareText } from '../figures.ts';
import { type Profile, shareOf } from '../profile.ts';
import { type Field, type Section, sheetOf, type Table, tableOf, type Topic } from '../section.ts';
import {
  bytesBetweenHosts,
  heaviestPairs,
  type Pair,
  pairAt,
  totalBytes,
} from '../traffic-sums.ts';

const LARGEST_MATRIX = 8;
const MOST_PAIRS = 20;
const GLIMPSED_PAIRS = 3;
const MATRIX_KEY = "A dot is no message; a question mark, that the sender's counters are missing.";
const NO_TRAFFIC: Traffic = {
  from: [],
  to: [],
  messages: [],
  bytes: [],
  unlisted: { messages: 0, bytes: 0 },
};

function hostFinder({ ranks, record }: Profile): (rank: number) => string | null {
  const hosts = new Map(ranks.map(({ rank, host }) => [rank, host]));
  for (const lost of record.missing ?? [])
    for (const rank of lost.ranks) hosts.set(rank, lost.host);
  return (rank) => hosts.get(rank) ?? null;
}

function pairFields(profile: Profile, traffic: Traffic): Field<Pair>[] {
  const hostOf = hostFinder(profile);
  const total = totalBytes(traffic);
  return [
    { title: 'from', key: 'from_rank', value: (pair) => pair.from, figure: exactText },
    { title: 'host', key: 'from_host', value: (pair) => hostOf(pair.from) },
    { title: 'to', key: 'to_rank', value: (pair) => pair.to, figure: exactText },
    { title: 'host', key: 'to_host', value: (pair) => hostOf(pair.to) },
    { title: 'messages', key: 'messages', value: (pair) => pair.messages, figure: exactText },
    { title: 'bytes', key: 'bytes', value: (pair) => pair.bytes, figure: bytesText },
    { title: 'share', value: (pair) => shareOf(pair.bytes, total), figure: shareText },
  ];
}

function trafficOf({ traffic }: Profile, rank?: number): Traffic {
  if (!traffic || rank === undefined) return traffic ?? NO_TRAFFIC;
  const own = (column: number[]): number[] =>
    column.filter((_, at) => traffic.from[at] === rank || traffic.to[at] === rank);
  const { from, to, messages, bytes } = traffic;
  return {
    ...NO_TRAFFIC,
    from: own(from),
    to: own(to),
    messages: own(messages),
    bytes: own(bytes),
  };
}

function allPairs(traffic: Traffic): Pair[] {
  return traffic.from.map((_, at) => pairAt(traffic, at));
}

function matrixOf({ record, ranks: counted }: Profile, traffic: Traffic): Table {
  const ranks = Array.from({ length: record.ranks }, (_, rank) => rank);
  const sent = new Map(allPairs(traffic).map(({ from, to, bytes }) => [`${from} ${to}`, bytes]));
  const cell = (from: number, to: number): string => {
    if (!counted.some(({ rank }) => rank === from)) return '?';
    const bytes = sent.get(`${from} ${to}`);
    return bytes === undefined ? '.' : bytesText(bytes);
  };
  return {
    columns: [{ title: 'from' }, ...ranks.map((rank) => ({ title: `to ${rank}` }))],
    rows: ranks.map((from) => [String(from), ...ranks.map((to) => cell(from, to))]),
  };
}

function volumeOf(profile: Profile, traffic: Traffic): string {
  const total = totalBytes(traffic);
  const volume = `${bytesText(total)} in all`;
  if ((profile.record.hosts?.length ?? 0) < 2 || total === 0) return volume;
  const share = shareOf(bytesBetweenHosts(traffic, hostFinder(profile)), total);
  return `${volume}, ${traffic.unlisted.bytes > 0 ? 'at least ' : ''}${roughShareText(share)} between hosts`;
}

export function unlistedNote({ traffic }: Profile): string[] {
  if (!traffic?.unlisted.messages) return [];
  return [
    `${bytesText(traffic.unlisted.bytes)} of the job's traffic is in no listed pair: with other jobs, or between light pairs.`,
  ];
}

export function trafficGlimpse(profile: Profile): string[] {
  const traffic = trafficOf(profile);
  if (traffic.from.length === 0) return [];
  const pairs = heaviestPairs(traffic, GLIMPSED_PAIRS).map(
    ({ from, to, bytes }) => `${from} to ${to}: ${bytesText(bytes)}`,
  );
  return [volumeOf(profile, traffic), ...pairs];
}

function section(profile: Profile, rank?: number): Section {
  const traffic = trafficOf(profile, rank);
  const pairs = traffic.from.length;
  const title = rank === undefined ? 'Traffic' : `Traffic of rank ${rank}`;
  const messages = sum(traffic.messages, Number) + traffic.unlisted.messages;
  const notes = [
    `Point-to-point and one-sided data, without collectives: ${messages > 0 ? volumeOf(profile, traffic) : 'none'}.`,
    ...unlistedNote(profile),
  ];
  if (rank === undefined && pairs > 0 && profile.record.ranks <= LARGEST_MATRIX)
    return { title, table: matrixOf(profile, traffic), notes: [...notes, MATRIX_KEY] };
  return {
    title: pairs > MOST_PAIRS ? `${title}: the ${MOST_PAIRS} heaviest pairs` : title,
    table: tableOf(pairFields(profile, traffic), heaviestPairs(traffic, MOST_PAIRS)),
    notes:
      pairs > MOST_PAIRS ? [...notes, `--show traffic --csv lists all ${pairs} pairs.`] : notes,
  };
}

export const trafficTopic: Topic = {
  isIn: ({ traffic }) => traffic !== null,
  section,
  sheet(profile, rank) {
    const traffic = trafficOf(profile, rank);
    return sheetOf(pairFields(profile, traffic), allPairs(traffic));
  },
};
