// Traffic between hosts that another order of ranks would keep inside them.
import type { Traffic } from '../../../records/schema.ts';
import { roughShareText } from '../figures.ts';
import { type Profile, shareOf } from '../profile.ts';
import { bytesBetweenHosts, totalBytes } from '../traffic-sums.ts';
import { costOf, type Finding, LARGE_SHARE, matching, POINT_TO_POINT } from './finding.ts';

/** Of all bytes. */
const LEAST_GAIN = 0.25;
const MOST_UNLISTED = 0.05;

function crossing(traffic: Traffic, hostOf: (rank: number) => unknown): number {
  return shareOf(bytesBetweenHosts(traffic, hostOf), totalBytes(traffic)) ?? 0;
}

/** Only hosts with equal numbers of ranks are judged: for those, two flags fix the placement. */
export function placement(profile: Profile): Finding[] {
  const { record, ranks, traffic } = profile;
  const { hosts = [] } = record;
  const each = record.ranks / hosts.length;
  const isEven = hosts.length > 1 && hosts.every((host) => host.ranks === each);
  const cost = costOf(profile, matching(profile, POINT_TO_POINT));
  if (!traffic || !isEven || ranks.length !== record.ranks || cost < LARGE_SHARE) return [];
  if ((shareOf(traffic.unlisted.bytes, totalBytes(traffic)) ?? 1) > MOST_UNLISTED) return [];
  const now = crossing(traffic, (rank) => ranks[rank]?.host);
  const block = crossing(traffic, (rank) => Math.floor(rank / each));
  const cyclic = crossing(traffic, (rank) => rank % hosts.length);
  const best = Math.min(block, cyclic);
  if (now - best < LEAST_GAIN) return [];
  const text =
    `${roughShareText(now)} of the bytes that ranks send each other go between hosts. With --placement ` +
    `${best === block ? 'block' : 'cyclic'} --ranks-per-host ${each}, ${roughShareText(best)} would.`;
  return [{ weight: cost * (now - best), text }];
}
