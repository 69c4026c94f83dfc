// What is worth trying. A rule speaks only above its threshold, and names its evidence.
import { sum } from '../../analysis/sums.ts';
import { shortened } from '../../base/units.ts';
import { roughShareText, timeText } from './figures.ts';
import { isPartial, mpiShare, type Profile, shareOf, whyUncounted } from './profile.ts';
import {
  communicatorChurn,
  independentFileAccess,
  polling,
  queries,
  tinyCollectives,
  tinyMessages,
  unservedCollectives,
} from './rules/calls.ts';
import { costlyFallbacks } from './rules/fallbacks.ts';
import { meanWall, ofWallTime, type Rule } from './rules/finding.ts';
import { explainHang, TIMED_OUT } from './rules/hang.ts';
import { barriers, crowding, imbalance } from './rules/load.ts';
import { placement } from './rules/placement.ts';

/** In a shorter run, the shares are mostly those of first calls and of the scheduler. */
const SHORTEST_SECONDS = 0.1;
const DOMINANT_SHARE = 0.3;

const RULES: readonly Rule[] = [
  crowding,
  imbalance,
  costlyFallbacks,
  barriers,
  tinyMessages,
  tinyCollectives,
  polling,
  queries,
  communicatorChurn,
  unservedCollectives,
  independentFileAccess,
  placement,
];

function withoutFindings(profile: Profile): string {
  const { record, functions, wall } = profile;
  const share =
    mpiShare(profile) ??
    shareOf(
      sum(functions, ({ seconds }) => seconds),
      wall,
    );
  const [costliest] = functions;
  if (isPartial(record) || share === null)
    return 'Nothing stands out in the part that was counted.';
  const subject = profile.ranks.length > 0 ? 'MPI takes' : 'the counted collectives take';
  if (share < DOMINANT_SHARE || !costliest || record.ranks < 2)
    return `Nothing stands out: ${subject} ${roughShareText(share)} of the wall time.`;
  return (
    `${shortened(costliest.name)} takes ${ofWallTime(profile, [costliest])}, and the counters show no one cause. ` +
    'Time the job on fewer ranks, or with more work for each: it may have stopped scaling.'
  );
}

function timingAdvice(profile: Profile): string[] {
  if (profile.wall === null) return [withoutFindings(profile)];
  if (meanWall(profile) < SHORTEST_SECONDS) {
    const next =
      profile.record.exit_code === 0 ? 'Profile a longer run.' : 'Mend the failure first.';
    return [`A rank was counted for ${timeText(meanWall(profile))}, too short to judge. ${next}`];
  }
  const findings = RULES.flatMap((rule) => rule(profile)).toSorted((a, b) => b.weight - a.weight);
  return findings.length > 0 ? findings.map(({ text }) => text) : [withoutFindings(profile)];
}

/** Plain sentences, the most valuable first. None if nothing was counted. */
export function adviceOn(profile: Profile): string[] {
  const { record } = profile;
  if (whyUncounted(record)) return [];
  // The wait at the end of a hung job drowns every other share.
  const hang = explainHang(record);
  if (hang) return [hang];
  const isRunning = record.exit_code === TIMED_OUT && (record.positions ?? []).length > 0;
  if (!isRunning) return timingAdvice(profile);
  return [
    'No rank was seen to wait long in MPI when time ran out. Raise --timeout, or look for a loop that never ends.',
    ...timingAdvice(profile),
  ];
}
