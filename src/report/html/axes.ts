import { greatest, least } from '../../analysis/sums.ts';
import { showBytes, showTick } from './numbers.ts';

export interface Axis {
  label: string;
  domain: [number, number];
  type?: 'log';
  /** Round numbers, if not given. */
  ticks?: number[];
  hasNoGrid?: boolean;
  format?: (value: number) => string;
}

export function axisFromZero(label: string, values: readonly number[]): Axis {
  const top = greatest(values);
  return { label, domain: [0, top > 0 ? 1.05 * top : 1] };
}

export function timeAxis(seconds: readonly number[]): Axis {
  const longest = greatest(seconds);
  const power = longest >= 1 ? 0 : 1 + Number(longest < 1e-3);
  return {
    ...axisFromZero(['seconds', 'ms', 'µs'][power] ?? '', seconds),
    format: (value) => showTick(value * 1000 ** power),
  };
}

/** From positive values. Its ends are 1, 2 or 5 times a power of ten. */
export function logAxis(label: string, values: readonly number[]): Axis {
  const [low, high] = [least(values) / 1.05, greatest(values) * 1.05];
  const first = Math.floor(Math.log10(low));
  const decades = Math.ceil(Math.log10(high)) - first;
  const powers = Array.from({ length: decades + 1 }, (_, at) => 10 ** (first + at));
  const steps = powers.flatMap((power) => [power, 2 * power, 5 * power]);
  const from = steps.findLast((step) => step <= low) ?? low;
  const to = steps.find((step) => step >= high) ?? high;
  const ticks = (to / from > 500 ? powers : steps).filter((tick) => tick >= from && tick <= to);
  return { label, type: 'log', domain: [from, to], ticks: thinned(ticks, 9) };
}

export function thinned<Item>(items: readonly Item[], most: number): Item[] {
  const stride = Math.ceil(items.length / most);
  return items.filter((_, at) => at % stride === 0);
}

export interface SizeAxis extends Axis {
  place(bytes: number): number;
}

/** Logarithmic, but for a size of zero, which gets a place of its own on the left. */
export function sizeAxis(
  label: string,
  sizes: readonly number[],
  mostTicks: number,
  show = showBytes,
): SizeAxis {
  const powers = [...new Set(sizes)].filter((bytes) => bytes >= 1).map(Math.log2);
  const [low, high] = powers.length > 0 ? [least(powers), greatest(powers)] : [0, 0];
  const hasZero = sizes.some((bytes) => bytes < 1);
  const whole = Array.from(
    { length: Math.floor(high) - Math.ceil(low) + 1 },
    (_, at) => Math.ceil(low) + at,
  );
  const own = whole.length > 1 ? whole : [...new Set(powers.length > 0 ? [low, high] : [])];
  const ticks = thinned(own, mostTicks - Number(hasZero));
  const zero = low - Math.max(1, (high - low) / 8);
  const margin = Math.max(0.6, (high - low) / 40);
  return {
    label,
    domain: [(hasZero ? zero : low) - margin, (powers.length > 0 ? high : zero) + margin],
    ticks: hasZero ? [zero, ...ticks] : ticks,
    format: (at) => show(at === zero ? 0 : Math.round(2 ** at)),
    place: (bytes) => (bytes < 1 ? zero : Math.log2(bytes)),
  };
}
