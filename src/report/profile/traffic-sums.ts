import { total } from '../../analysis/sums.ts';
import type { Traffic } from '../../records/schema.ts';

export interface Pair {
  from: number;
  to: number;
  messages: number;
  bytes: number;
}

export function pairAt({ from, to, messages, bytes }: Traffic, at: number): Pair {
  return {
    from: from[at] ?? 0,
    to: to[at] ?? 0,
    messages: messages[at] ?? 0,
    bytes: bytes[at] ?? 0,
  };
}

export function totalBytes({ bytes, unlisted }: Traffic): number {
  return total(bytes) + unlisted.bytes;
}

export function bytesBetweenHosts(
  { from, to, bytes }: Traffic,
  hostOf: (rank: number) => unknown,
): number {
  return bytes.reduce(
    (soFar, sent, at) => (hostOf(from[at] ?? 0) === hostOf(to[at] ?? 0) ? soFar : soFar + sent),
    0,
  );
}

/** Heaviest first, without sorting the millions of pairs of a large job. */
export function heaviestPairs(traffic: Traffic, most: number): Pair[] {
  const heaviest: Pair[] = [];
  traffic.bytes.forEach((bytes, at) => {
    if (bytes <= (heaviest[most - 1]?.bytes ?? -1)) return;
    const place = heaviest.findLastIndex((pair) => pair.bytes >= bytes) + 1;
    heaviest.splice(place, 0, pairAt(traffic, at));
    if (heaviest.length > most) heaviest.pop();
  });
  return heaviest;
}
