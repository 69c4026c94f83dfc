// Programs are judged by their whole time. The functions are shown to explain it.
import { type Finding, judgeRatio, verdictOf } from '../../analysis/verdict.ts';
import { formatSeconds } from '../../base/units.ts';
import type { FunctionCalls, RunRecord } from '../../records/schema.ts';
import { type ComparedRow, changeOf, formatThreshold, type Judgement } from './comparison.ts';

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

function perRank(seconds: number | null | undefined, ranks: number): number | null {
  return typeof seconds === 'number' && ranks >= 1 ? seconds / ranks : null;
}

function programSeconds({ mpi_seconds, counted_ranks }: RunRecord): number | null {
  return perRank(mpi_seconds, counted_ranks);
}

function secondsInMpi({ per_rank }: RunRecord): number | null {
  const seconds = per_rank?.call_seconds ?? [];
  return perRank(
    seconds.reduce((sum, one) => sum + one, 0),
    seconds.length,
  );
}

/** The costliest first. */
function functionRows(a: RunRecord, b: RunRecord): ComparedRow[] {
  const [before, after] = [a, b].map(
    ({ calls }) => new Map<string, FunctionCalls>(calls.map((one) => [one.name, one])),
  );
  const names = new Set(a.calls.concat(b.calls).map(({ name }) => name));
  return [...names]
    .map((name): ComparedRow => {
      const [inA, inB] = [before?.get(name), after?.get(name)];
      return {
        ...rowOf(
          name,
          perRank(inA?.seconds, a.counted_ranks),
          perRank(inB?.seconds, b.counted_ranks),
        ),
        status: inA && inB ? null : `only_${inA ? 'a' : 'b'}`,
        calls_a: inA?.count ?? null,
        calls_b: inB?.count ?? null,
      };
    })
    .toSorted((x, y) => Math.max(y.a ?? 0, y.b ?? 0) - Math.max(x.a ?? 0, x.b ?? 0));
}

function flawOf(run: RunRecord, side: string): string[] {
  if (run.exit_code !== 0 || run.failure)
    return [`${side} failed: ${run.failure ?? `exit ${run.exit_code}`}`];
  if (run.partial) return [`${side} is partial`];
  return run.wall_seconds > 0 ? [] : [`${side} has no wall time`];
}

/** In a short job the launch can make a change or hide one, so the time after MPI_Init must agree. */
function findingOf(a: RunRecord, b: RunRecord, threshold: number): Finding {
  const value = b.wall_seconds / a.wall_seconds;
  const finding = judgeRatio({ value, low: value, high: value }, threshold);
  const [before, after] = [programSeconds(a), programSeconds(b)];
  const growth = before === null || after === null ? 0 : after - before;
  const allowed = threshold * a.wall_seconds;
  if (finding !== 'slower') return growth > allowed ? 'unsure' : finding;
  const isClear = growth > allowed || b.wall_seconds - a.wall_seconds > LAUNCH_NOISE_SECONDS;
  return isClear ? 'slower' : 'unsure';
}

function reasonOf(a: RunRecord, b: RunRecord, finding: Finding, threshold: number): string {
  const times = `B took ${formatSeconds(b.wall_seconds)} and A ${formatSeconds(a.wall_seconds)}`;
  const beyond = `slower by more than ${formatThreshold(threshold)}`;
  if (finding === 'unsure')
    return `${times}; B may be ${beyond}, but the launch's own noise is as large`;
  return `${times}, so B is ${finding === 'slower' ? '' : 'not '}${beyond}`;
}

function coverageOf(run: RunRecord, side: string): string[] {
  if (run.plain || run.counted_ranks === 0) return [`${side}'s calls were not counted.`];
  if (run.paused) return [`${side}'s counters were paused by MPI_Pcontrol for a part of the run.`];
  return run.per_rank ? [] : [`${side} is an older record, which counts only ten collectives.`];
}

export function compareRuns(a: RunRecord, b: RunRecord, threshold: number): Judgement {
  const flaws = [...flawOf(a, 'A'), ...flawOf(b, 'B')];
  const finding = flaws.length > 0 ? null : findingOf(a, b, threshold);
  const totals = [
    { ...rowOf('wall time', a.wall_seconds, b.wall_seconds), status: finding },
    rowOf('MPI_Init to MPI_Finalize', programSeconds(a), programSeconds(b)),
    rowOf('time in MPI', secondsInMpi(a), secondsInMpi(b)),
  ];
  return {
    verdict: verdictOf(finding ? [finding] : []),
    reason: finding ? reasonOf(a, b, finding, threshold) : flaws.join('; '),
    rows: [...totals.filter((row) => row.a !== null || row.b !== null), ...functionRows(a, b)],
    notes: [
      'The verdict rests on the wall time, which includes the launch. Other times are means over ranks, and calls are sums.',
      'There is no interval: one launch of each does not show the noise between launches.',
      ...coverageOf(a, 'A'),
      ...coverageOf(b, 'B'),
    ],
  };
}
