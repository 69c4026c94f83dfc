// One job in one tree, ready to be launched again and again.
import type { Better } from '../../settings/jobs/spec.ts';
import type { Quantity } from './result.ts';

/** A value that each launch gives. */
export interface Figure {
  name: string;
  quantity: Quantity;
  unit: string;
  better: Better;
}

export interface Reading {
  /** By the figures' names. */
  values: ReadonlyMap<string, number>;
  /** The share of its time in which a rank waited for a processor. */
  starved: number;
}

export interface Subject {
  figures: readonly Figure[];
  /** A benchmark then leaves out the sizes that are not `wanted`. */
  launch(wanted?: ReadonlySet<string>): Promise<Reading>;
}

/** Lower is better. */
export function costOf(value: number, { better }: Figure): number {
  return better === 'lower' ? value : 1 / value;
}

export function valuesOf(readings: readonly Reading[], name: string): number[] {
  return readings.map(({ values }) => values.get(name)).filter((value) => value !== undefined);
}
