// What the reader of one tool's output is given, and gives.
import type { SkippedLine } from '../schema.ts';
import type { Line } from './lines.ts';

/** A table's header, and the lines from the header before it to the one after it. */
export interface Section {
  above: readonly Line[];
  header: Line;
  below: readonly Line[];
}

export interface Row {
  line: number;
  name: string;
  bytes: number;
  /** `bytes` covers a block for each rank, and not one block as in `hpcrun bench`. */
  isOfAllBlocks: boolean;
  ranks: number | null;
  /** How many groups of `ranks` ran at once, if several did. */
  groups?: number;
  variant: readonly (string | undefined)[];
  /** Tells apart the rows of one table whose sizes nccl-tests rounded down to 0. */
  place?: number;
  timeUs: number;
  inPlaceUs?: number;
  overallUs?: number;
  /** The file's own, in GB/s, for tests whose traffic hpcrun does not know. */
  printed?: { algbw: number; busbw: number };
}

export type Reading = Row | SkippedLine;

export interface Tool {
  name: string;
  header: RegExp;
  /** Its first group is the version. */
  banner: RegExp;
  read(sections: readonly Section[], path: string): Reading[];
}

export function isSkipped(reading: object): reading is SkippedLine {
  return 'cause' in reading;
}

const TYPE_ALIASES = new Map([
  ['char', 'int8'],
  ['int', 'int32'],
]);

/** As `hpcrun bench` spells them: "float sum". */
export function elementsOf(type: string | undefined, op?: string): string | undefined {
  if (!type) return undefined;
  const words = [type, op ?? []].flat().map((word) => word.toLowerCase().replace(/^mpi_/, ''));
  return words.map((word) => TYPE_ALIASES.get(word) ?? word).join(' ');
}
