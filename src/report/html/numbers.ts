// Numbers as the page shows them. One that is not known, or makes no sense, is a dash.
import { formatBytes, formatNumber } from '../../base/units.ts';
import { shareText, timeText } from '../profile/figures.ts';

export const UNKNOWN = '–';

const GROUPED = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const ROUND = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 4 });
/** Far beyond any measurement, and far from overflowing an axis. */
const LARGEST = 1e24;

export function isAmount(value: number | null | undefined): value is number {
  return typeof value === 'number' && value >= 0 && value < LARGEST;
}

/** Fit for a logarithmic axis. */
export function isPositive(value: number | null | undefined): value is number {
  return isAmount(value) && value > 1 / LARGEST;
}

function orUnknown(format: (value: number) => string): (value?: number | null) => string {
  return (value) => (isAmount(value) ? format(value) : UNKNOWN);
}

export const showCount = orUnknown((count) => GROUPED.format(count));
export const showTick = orUnknown((value) => ROUND.format(value));
export const showNumber = orUnknown(formatNumber);
export const showBytes = orUnknown(formatBytes);
export const showSeconds = orUnknown(timeText);
export const showShare = orUnknown((share) =>
  share > 0 && share < 0.0005 ? '<0.1%' : shareText(share),
);

export function showCounted(count: number, noun: string): string {
  return `${showCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
