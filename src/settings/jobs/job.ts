// From one [[job]] table to its spec.
import type { TomlValue } from 'smol-toml';
import { messageOf, Refusal } from '../../base/errors.ts';
import { FIELDS, type Field, unknownField } from './fields.ts';
import type { JobSpec } from './spec.ts';
import type { JobTable } from './tables.ts';

export type Complain = (line: number, message: string) => void;

const ONLY_WITH: Record<'run' | 'bench', Field[]> = {
  run: ['metric', 'better', 'unit'],
  bench: ['sizes', 'type', 'op'],
};

function checkKeys(table: JobTable, complain: Complain): void {
  const has = (key: Field): boolean => key in table.values;
  for (const key of Object.keys(table.values).filter((one) => !Object.hasOwn(FIELDS, one))) {
    const { line, spelt } = table.placeOf(key);
    complain(line, unknownField(spelt).message);
  }
  if (!has('name')) complain(table.line, 'this job has no name; add one, as in name = "solver"');
  if (has('run') === has('bench')) {
    const problem = has('run')
      ? 'both run and bench; make two jobs of it'
      : 'nothing to measure; add run = ["./program"] or bench = "allreduce"';
    complain(table.line, `this job has ${problem}`);
    return;
  }
  const other = has('run') ? 'bench' : 'run';
  for (const key of ONLY_WITH[other].filter(has))
    complain(table.placeOf(key).line, `${key} is only for a job with ${other}; remove it`);
}

/** Tells all its faults. What it returns after a complaint is not to be run. */
export function readJob(table: JobTable, complain: Complain): JobSpec | undefined {
  const read = <Value>(key: Field, reader: (value: TomlValue) => Value): Value | undefined => {
    const value = table.values[key];
    try {
      return value === undefined ? undefined : reader(value);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      complain(table.placeOf(key).line, messageOf(error));
      return undefined;
    }
  };
  checkKeys(table, complain);
  const name = read('name', FIELDS.name);
  const run = read('run', FIELDS.run);
  const bench = read('bench', FIELDS.bench);
  const common = {
    line: table.line,
    build: read('build', FIELDS.build),
    ranks: read('ranks', FIELDS.ranks),
    threshold: read('threshold', FIELDS.threshold),
    timeoutSeconds: read('timeout', FIELDS.timeout),
  };
  const ofProgram = {
    metric: read('metric', FIELDS.metric),
    better: read('better', FIELDS.better) ?? 'lower',
    unit: read('unit', FIELDS.unit),
  };
  const ofBench = {
    sizes: read('sizes', FIELDS.sizes),
    type: read('type', FIELDS.type),
    op: read('op', FIELDS.op),
  };
  if (run && !('metric' in table.values)) {
    const why = 'needs a metric, for without one the job is timed in seconds; add one or remove it';
    if (ofProgram.better === 'higher')
      complain(table.placeOf('better').line, `better = "higher" ${why}`);
    if (ofProgram.unit !== undefined && ofProgram.unit !== 's')
      complain(table.placeOf('unit').line, `unit ${why}`);
  }
  if (name === undefined) return undefined;
  if (run) return { kind: 'program', name, ...common, run, ...ofProgram };
  return bench && { kind: 'bench', name, ...common, bench, ...ofBench };
}
