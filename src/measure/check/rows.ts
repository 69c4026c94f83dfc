// From a figure's samples and its inquiry to its row.
import type { Inquiry, Terms } from '../../analysis/inquiry.ts';
import { median, type Ratio, spreadOf } from '../../analysis/paired.ts';
import type { CheckRow } from './result.ts';
import type { Figure } from './subject.ts';

/** What a job is held to. */
export interface Gate {
  job: string;
  threshold: number;
  /** Its share of the check's risk of a false alarm. */
  risk: number;
}

export function termsFor(
  { better }: Figure,
  { threshold, risk }: Gate,
  rows: number,
  confirmations: number,
): Terms {
  const limit = better === 'lower' ? 1 + threshold : 1 / (1 - threshold);
  return { limit, risk: risk / rows, confirmations };
}

export function measuredRow(
  { job, threshold }: Gate,
  figure: Figure,
  values: readonly number[],
  base: readonly number[] = [],
): CheckRow {
  return {
    job,
    ...figure,
    verdict: null,
    base: base.length > 0 ? median(base) : null,
    value: values.length > 0 ? median(values) : null,
    spread: values.length > 1 ? spreadOf(values) : null,
    change: null,
    low: null,
    high: null,
    bound: figure.better === 'lower' ? threshold : -threshold,
    base_launches: base.length,
    launches: values.length,
    reason: null,
  };
}

/** `ratio` is of the costs. */
export function withChange(row: CheckRow, ratio: Ratio): CheckRow {
  const { value, low, high, isInterval } = ratio;
  if (Number.isNaN(value)) return row;
  const [change, from, to] =
    row.better === 'lower' ? [value, low, high] : [1 / value, 1 / high, 1 / low];
  const interval = isInterval ? { low: from - 1, high: to - 1 } : {};
  return { ...row, change: change - 1, ...interval };
}

export function inconclusive(row: CheckRow, reason: string): CheckRow {
  return { ...row, verdict: 'inconclusive', reason };
}

/** Why the budget was not enough. */
export function explainOpen(inquiry: Inquiry, { isInterval }: Ratio): string {
  if (inquiry.isSuspect)
    return 'it looks like a regression, but the budget ended before fresh launches confirmed it; raise --budget';
  return isInterval
    ? 'the interval still reaches across the bound; raise --budget or --threshold'
    : 'the budget allowed too few launches for an interval; raise --budget, or shorten the job';
}
