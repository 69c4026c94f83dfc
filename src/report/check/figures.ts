// A row's numbers for people. What is not known is a dash.
import { formatNumber, shortened } from '../../base/units.ts';
import type { CheckRow } from '../../measure/check/result.ts';
import { timeText, UNKNOWN } from '../profile/figures.ts';

export function isKnown(value: number | null): value is number {
  return Number.isFinite(value);
}

function numberText(value: number): string {
  const size = Math.abs(value);
  return size >= 1e9 || (size > 0 && size < 1e-4) ? value.toExponential(2) : formatNumber(value);
}

/** Our own times are scaled; a job's metric stays in the unit that the job prints. */
export function amountText(value: number | null, { quantity, unit }: CheckRow): string {
  if (!isKnown(value)) return UNKNOWN;
  if (quantity === 'metric') return `${numberText(value)} ${shortened(unit)}`.trimEnd();
  if (quantity === 'ratio') return `${numberText(value)}x`;
  return timeText(unit === 'us' ? value / 1e6 : value);
}

export function changeText(change: number | null): string {
  if (!isKnown(change)) return UNKNOWN;
  const size = Math.abs(100 * change);
  const digits = size < 99.95 ? size.toFixed(1) : numberText(size);
  return digits === '0.0' ? '0.0%' : `${change < 0 ? '-' : '+'}${digits}%`;
}

export function intervalText({ low, high }: CheckRow): string {
  if (isKnown(low))
    return isKnown(high) ? `${changeText(low)} to ${changeText(high)}` : `from ${changeText(low)}`;
  return isKnown(high) ? `up to ${changeText(high)}` : UNKNOWN;
}

/** As a user would write it: 10%, 0.25%. */
export function percentText(fraction: number): string {
  return `${Number((100 * fraction).toPrecision(3))}%`;
}

export function boundText({ bound, better }: CheckRow): string {
  return `${better === 'higher' ? '-' : '+'}${percentText(Math.abs(bound))}`;
}

/** One launch says nothing about the spread. */
export function spreadOf({ spread, launches }: CheckRow): number | null {
  return launches > 1 && isKnown(spread) ? spread : null;
}
