// Results of a check, as its four modes make them.
import type { CheckResult, CheckRow, JobFailure } from '../../../src/measure/check/result.ts';

const COMMIT = '4f2a9c1d7e3b5a6c8d9e0f1a2b3c4d5e6f7a8b9c';
const UNCOMPARED = { verdict: null, base: null, change: null, low: null, high: null };

export function row(name: string, fields: Partial<CheckRow> = {}): CheckRow {
  return {
    job: name,
    name,
    quantity: 'time',
    unit: 's',
    better: 'lower',
    verdict: 'pass',
    base: 1.2,
    value: 1.212,
    spread: 0.015,
    change: 0.01,
    low: -0.02,
    high: 0.04,
    bound: 0.1,
    base_launches: 9,
    launches: 9,
    reason: null,
    ...fields,
  };
}

export const SLOWER = row('stream', {
  quantity: 'metric',
  unit: 'GB/s',
  better: 'higher',
  verdict: 'regression',
  base: 50,
  value: 40,
  spread: 2,
  change: -0.2,
  low: -0.25,
  high: -0.15,
  bound: -0.1,
});

export const FASTER = row('fft', {
  verdict: 'improvement',
  value: 0.6,
  change: -0.5,
  low: -0.55,
  high: -0.45,
});

export const UNDECIDED = row('mesh', {
  verdict: 'inconclusive',
  value: 1.3,
  change: 0.083,
  low: null,
  high: null,
  reason: 'the budget allowed too few launches for an interval; raise --budget',
});

export function measured(of: CheckRow): CheckRow {
  return { ...of, ...UNCOMPARED, base_launches: 0, reason: null };
}

export function benchRows(count: number, fields: Partial<CheckRow> = {}): CheckRow[] {
  return Array.from({ length: count }, (_, at) =>
    row(`small: allreduce ${8 * (at + 1)} B`, {
      job: 'small',
      quantity: 'call',
      unit: 'us',
      ...fields,
    }),
  );
}

export function result(rows: CheckRow[], fields: Partial<CheckResult> = {}): CheckResult {
  const verdict =
    (['regression', 'inconclusive'] as const).find((bad) =>
      rows.some((one) => one.verdict === bad),
    ) ?? 'pass';
  return {
    format: 1,
    kind: 'check',
    mode: 'against',
    verdict,
    exit_code: verdict === 'regression' ? 1 : 0,
    fails_on_inconclusive: false,
    base: { name: 'main', commit: COMMIT },
    git: { commit: COMMIT.replace('4f2a', '90bc'), dirty: true },
    machine: { host: 'runner', cpu: 'AMD EPYC 7763', cores: 2 },
    started_at: '2026-01-02T03:04:05.678Z',
    threshold: 0.1,
    budget_seconds: 60,
    seconds: 41.5,
    launches: 72,
    rows,
    failures: [],
    notes: [],
    ...fields,
  };
}

/** With one more job, which failed. */
export function withFailure(before: CheckResult, fields: Partial<JobFailure> = {}): CheckResult {
  const failure: JobFailure = {
    job: 'solver',
    side: 'current',
    kind: 'crash',
    message: 'rank 1 was killed by SIGSEGV',
    output: 'step 1\nstep 2\n',
    ...fields,
  };
  const isBroken = failure.side === 'current' && ['crash', 'wrong_result'].includes(failure.kind);
  const verdict = isBroken ? 'regression' : 'inconclusive';
  const empty = {
    value: null,
    spread: null,
    launches: 0,
    verdict,
    reason: failure.message,
  } as const;
  const isBad = isBroken || before.verdict === 'regression';
  return {
    ...before,
    verdict: isBad ? 'regression' : 'inconclusive',
    exit_code: isBad ? 1 : 2,
    rows: [...before.rows, { ...measured(row(failure.job)), ...empty }],
    failures: [...before.failures, failure],
  };
}
