// The lines that native/bench/output.c prints.
import { attempt } from '../base/files.ts';
import { formatBytes } from '../base/units.ts';
import type { Collective } from '../settings/collectives.ts';

const LINE_PREFIX = 'hpcr-bench: {';

interface Fault {
  rank: number;
  /** For barrier, the rank that had not come; -1 if there is no root. */
  root: number;
  element: number;
}

export interface Measurement {
  name: Collective;
  bytes: number;
  path: string;
  accelerated: boolean;
  hostUs: number[];
  oursUs: number[];
  hostFault?: Fault;
  oursFault?: Fault;
}

/** A size that was left out, and the rank with the least memory. */
export interface Shortage {
  name: Collective;
  bytes: number;
  neededBytes: number;
  freeBytes: number;
  rank: number;
}

export type BenchLine = Measurement | Shortage;

export function parseBenchLine(line: string): BenchLine | undefined {
  const start = line.indexOf(LINE_PREFIX);
  return start < 0
    ? undefined
    : attempt((): BenchLine => JSON.parse(line.slice(start + LINE_PREFIX.length - 1)));
}

export function isShortage(line: BenchLine): line is Shortage {
  return 'neededBytes' in line;
}

export function parseMeasurement(line: string): Measurement | undefined {
  const parsed = parseBenchLine(line);
  return parsed && !isShortage(parsed) ? parsed : undefined;
}

export function explainShortage({ name, bytes, neededBytes, freeBytes, rank }: Shortage): string {
  return `${name} of ${formatBytes(bytes)} needs ${formatBytes(neededBytes)} of memory for each rank, and rank ${rank} has ${formatBytes(freeBytes)}`;
}

export function wrongResult(measurement: Measurement): string | undefined {
  const { name, bytes, path, accelerated, hostFault, oursFault } = measurement;
  const fault = oursFault ?? hostFault;
  if (!fault) return undefined;
  const { rank, root, element } = fault;
  const culprit = oursFault && accelerated ? `hpcrun's ${name} (${path})` : `the MPI's ${name}`;
  if (name === 'barrier')
    return `wrong result from ${culprit}: rank ${rank} left before rank ${root} had come`;
  return `wrong result from ${culprit} at ${formatBytes(bytes)}, element ${element} on rank ${rank}${root < 0 ? '' : ` with root ${root}`}`;
}
