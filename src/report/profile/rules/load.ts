// Ranks that wait for one another.
import { basename } from 'node:path';
import { counted, shortened } from '../../../base/units.ts';
import { capitalised, countText, rankOnHost, roughShareText, timeText } from '../figures.ts';
import { perRank, type Profile, shareOf } from '../profile.ts';
import {
  callsOf,
  costOf,
  type Finding,
  matching,
  meanWall,
  NOTABLE_SHARE,
  ofWallTime,
} from './finding.ts';

/** With fewer a rank, a barrier only collects the differences of the ranks' starts. */
const MANY_BARRIERS = 10;

export function imbalance(profile: Profile): Finding[] {
  const slow = profile.ranks[profile.awaitedAt];
  const weight = shareOf(profile.record.awaited?.seconds ?? null, meanWall(profile)) ?? 0;
  if (!slow || weight < NOTABLE_SHARE) return [];
  const suspect = slow.rank === 0 ? 'I/O or serial work that only it does' : 'a busy or slow core';
  const text =
    `${capitalised(rankOnHost(slow))} spends ${timeText(slow.outsideMpi)} outside MPI, the most of any rank, ` +
    `and the others wait for ${roughShareText(weight)} of the wall time. Give it less work, or look for ${suspect}.`;
  return [{ weight, text }];
}

export function barriers(profile: Profile): Finding[] {
  const barrier = matching(profile, /^MPI_Barrier$/);
  const weight = costOf(profile, barrier);
  const calls = perRank(profile, callsOf(barrier));
  if (weight < NOTABLE_SHARE || calls < MANY_BARRIERS) return [];
  const text =
    `MPI_Barrier takes ${ofWallTime(profile, barrier)}, in ${countText(calls)} calls a rank. ` +
    'Remove those that only keep ranks in step: messages and collectives need no barrier to match.';
  return [{ weight, text }];
}

/** The record knows the cores of one host, and under srun only those that hpcrun itself was given. */
export function crowding({ record }: Profile): Finding[] {
  const { machine, hosts = [], launcher = '' } = record;
  const here = hosts.find(({ name }) => name === machine.host || name === 'localhost');
  if (!here || here.ranks <= machine.cores || basename(launcher) === 'srun') return [];
  const flag = hosts.length > 1 ? '--ranks-per-host' : '-n';
  const text =
    `${here.ranks} ranks shared the ${counted(machine.cores, 'core')} of ${shortened(here.name)}, so time in MPI includes waiting ` +
    `for a turn. Measure with ${flag} ${machine.cores}.`;
  return [{ weight: 1, text }];
}
