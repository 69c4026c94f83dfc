// Programs are judged by their whole time. The functions are shown to explain it.
import { type Finding, judgeRatio, verdictOf } from '../../analysis/verdict.ts';
import { formatSeconds } from '../../base/units.ts';
import type { FunctionCalls, RunRecord } from '../../records/schema.ts';
import { COLLECTIVES, functionOf } from '../../settings/collectives.ts';
import {
  isPartial,
  meanTimes,
  perRank,
  type Profile,
  profileOf,
  whyUncounted,
} from '../profile/profile.ts';
import {
  changeOf,
  type ComparedRow,
  failureOf,
  type Judgement,
  slowerBeyond,
} from './comparison.ts';

/** By how much two launches of one job differ before the program starts, at worst as a rule. */
const LAUNCH_NOISE_SECONDS = 0.25;

function rowOf(name: string, a: number | null, b: number | null): ComparedRow {
  const change = a === null || b === null ? null : changeOf(b / a);
  return {
    name,
    variant: null,
    ranks: null,
    bytes: null,
    unit: 's',
    a,
    b,
    change,
    change_low: null,
    change_high: null,
    status: null,
  };
}

/** Whether a function that the record lacks was never called. */
function wouldHave(run: RunRecord, name: string): boolean {
  if (whyUncounted(run)) return false;
  return run.per_rank !== undefined || COLLECTIVES.some((one) => functionOf(one) === name);
}

function functionRow(
  name: string,
  a: Profile,
  b: Profile,
  inA?: FunctionCalls,
  inB?: FunctionCalls,
): ComparedRow {
  const isOnOneSide = !(inA && inB) && wouldHave((inA ? b : a).record, name);
  return {
    ...rowOf(name, inA ? perRank(a, inA.seconds) : null, inB ? perRank(b, inB.seconds) : null),
    status: isOnOneSide ? `only_${inA ? 'a' : 'b'}` : null,
    calls_a: inA?.count ?? null,
    calls_b: inB?.count ?? null,
  };
}

function callsByName({ record }: Profile): Map<string, FunctionCalls> {
  return new Map(record.calls.map((calls) => [calls.name, calls]));
}

/** The costliest first. */
function functionRows(a: Profile, b: Profile): ComparedRow[] {
  const [before, after] = [callsByName(a), callsByName(b)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((name) => functionRow(name, a, b, before.get(name), after.get(name)))
    .toSorted((x, y) => Math.max(y.a ?? 0, y.b ?? 0) - Math.max(x.a ?? 0, x.b ?? 0));
}

function flawOf(run: RunRecord, side: string): string[] {
  const failure = failureOf(run, side);
  if (failure) return [failure];
  if (isPartial(run)) return [`${side} is partial`];
  return run.wall_seconds > 0 ? [] : [`${side} has no wall time`];
}

/** In a short job the launch can make a change or hide one, so the time after MPI_Init must agree. */
function findingOf(
  wall: Record<'a' | 'b', number>,
  { a: before, b: after }: ComparedRow,
  threshold: number,
): Finding {
  const value = wall.b / wall.a;
  const finding = judgeRatio({ value, low: value, high: value }, threshold);
  const growth = before === null || after === null ? 0 : after - before;
  const allowed = threshold * wall.a;
  if (finding !== 'slower') return growth > allowed ? 'unsure' : finding;
  const isClear = growth > allowed || wall.b - wall.a > LAUNCH_NOISE_SECONDS;
  return isClear ? 'slower' : 'unsure';
}

function reasonOf(a: RunRecord, b: RunRecord, finding: Finding, threshold: number): string {
  const times = `B took ${formatSeconds(b.wall_seconds)} and A ${formatSeconds(a.wall_seconds)}`;
  const beyond = slowerBeyond(threshold);
  if (finding === 'unsure')
    return `${times}; B may be ${beyond}, but the launch's own noise is as large`;
  return `${times}, so B is ${finding === 'slower' ? '' : 'not '}${beyond}`;
}

function coverageOf(run: RunRecord, side: string): string[] {
  if (whyUncounted(run)) return [`${side}'s calls were not counted.`];
  if (run.paused) return [`${side}'s counters were paused by MPI_Pcontrol for a part of the run.`];
  return run.per_rank ? [] : [`${side} is an older record, which counts only ten collectives.`];
}

export function compareRuns(a: RunRecord, b: RunRecord, threshold: number): Judgement {
  const flaws = [...flawOf(a, 'A'), ...flawOf(b, 'B')];
  const [profileA, profileB] = [profileOf(a), profileOf(b)];
  const [before, after] = [meanTimes(profileA), meanTimes(profileB)];
  const wall = { a: a.wall_seconds, b: b.wall_seconds };
  const inner = rowOf('MPI_Init to MPI_Finalize', before.initToFinalize, after.initToFinalize);
  const finding = flaws.length > 0 ? null : findingOf(wall, inner, threshold);
  const totals = [
    { ...rowOf('wall time', wall.a, wall.b), status: finding },
    inner,
    rowOf('time in MPI', before.inMpi, after.inMpi),
  ];
  return {
    verdict: verdictOf(finding ? [finding] : []),
    reason: finding ? reasonOf(a, b, finding, threshold) : flaws.join('; '),
    rows: [
      ...totals.filter((row) => row.a !== null || row.b !== null),
      ...functionRows(profileA, profileB),
    ],
    notes: [
      'The verdict rests on the wall time, which includes the launch. Other times are means over ranks, and calls are sums.',
      'There is no interval: one launch of each does not show the noise between launches.',
      ...coverageOf(a, 'A'),
      ...coverageOf(b, 'B'),
    ],
  };
}
