// Between a job's launches and their form in a baseline.
import type { SavedJob } from './baseline.ts';
import type { Conditions } from './conditions.ts';
import type { GaugedReading } from './gauge.ts';
import { GAUGES, type MachineState } from './machine-state.ts';
import { type Figure, valuesOf } from './subject.ts';

const GAUGE_NAMES: Record<keyof MachineState, string> = {
  starved: 'starved',
  tripBefore: 'trip_before_ns',
  tripAfter: 'trip_after_ns',
  step: 'step_ns',
};

export function savedJobOf(
  name: string,
  conditions: Conditions,
  figures: readonly Figure[],
  readings: readonly GaugedReading[],
): SavedJob {
  const whole = readings.filter(({ values }) => figures.every((one) => values.has(one.name)));
  return {
    name,
    conditions,
    gauges: Object.fromEntries(
      GAUGES.map((key) => [GAUGE_NAMES[key], whole.map(({ state }) => state[key])]),
    ),
    rows: figures.map((one) => ({
      name: one.name,
      unit: one.unit,
      samples: valuesOf(whole, one.name),
    })),
  };
}

export function readingsIn({ gauges, rows }: SavedJob): GaugedReading[] {
  return (rows[0]?.samples ?? []).map((_, launch) => {
    const gauge = (key: keyof MachineState): number => gauges[GAUGE_NAMES[key]]?.[launch] ?? 0;
    const state = {
      starved: gauge('starved'),
      tripBefore: gauge('tripBefore'),
      tripAfter: gauge('tripAfter'),
      step: gauge('step'),
    };
    const values = new Map(rows.map(({ name, samples }) => [name, samples[launch] ?? Number.NaN]));
    return { values, starved: state.starved, state };
  });
}
