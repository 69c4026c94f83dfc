// The lines that native/bench/bench.c prints.
import { attempt } from '../base/files.ts';
import { formatBytes } from '../base/units.ts';

const LINE_PREFIX = 'hpcr-bench: {';

export interface Measurement {
  bytes: number;
  path: string;
  accelerated: boolean;
  hostUs: number[];
  oursUs: number[];
  hostWrongAt: number;
  oursWrongAt: number;
}

export function parseMeasurement(line: string): Measurement | undefined {
  const start = line.indexOf(LINE_PREFIX);
  return start < 0
    ? undefined
    : attempt((): Measurement => JSON.parse(line.slice(start + LINE_PREFIX.length - 1)));
}

export function wrongResult({
  bytes,
  path,
  accelerated,
  hostWrongAt,
  oursWrongAt,
}: Measurement): string | undefined {
  if (oursWrongAt < 0 && hostWrongAt < 0) return undefined;
  const culprit =
    oursWrongAt >= 0 && accelerated ? `hpcrun's allreduce (${path})` : "the MPI's allreduce";
  return `wrong result from ${culprit} at ${formatBytes(bytes)}, element ${oursWrongAt >= 0 ? oursWrongAt : hostWrongAt}`;
}
