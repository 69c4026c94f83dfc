// What a benchmark is asked to measure, checked before anything is built.
import { chooseFrom, unknownChoice } from '../base/choices.ts';
import { Refusal } from '../base/errors.ts';
import { formatBytes, parseSize } from '../base/units.ts';

export const BENCHMARKS = ['allreduce'];
const ARITHMETIC = ['sum', 'prod'];
const ORDERED = [...ARITHMETIC, 'max', 'min'];
const LOGICAL = ['land', 'lor', 'lxor'];
export const OPS = [...ORDERED, ...LOGICAL, 'band', 'bor', 'bxor'];

interface ElementType {
  name: string;
  bytes: number;
  ops: readonly string[];
}

/** The names are those of native/bench/pattern.c. */
const TYPES: readonly ElementType[] = [
  { name: 'float', bytes: 4, ops: ORDERED },
  { name: 'double', bytes: 8, ops: ORDERED },
  { name: 'int8', bytes: 1, ops: OPS },
  { name: 'int16', bytes: 2, ops: OPS },
  { name: 'int32', bytes: 4, ops: OPS },
  { name: 'int64', bytes: 8, ops: OPS },
  { name: 'uint8', bytes: 1, ops: OPS },
  { name: 'uint16', bytes: 2, ops: OPS },
  { name: 'uint32', bytes: 4, ops: OPS },
  { name: 'uint64', bytes: 8, ops: OPS },
  { name: 'complex_float', bytes: 8, ops: ARITHMETIC },
  { name: 'complex_double', bytes: 16, ops: ARITHMETIC },
  { name: 'bool', bytes: 1, ops: LOGICAL },
];
export const TYPE_NAMES = TYPES.map(({ name }) => name);

/** C's and MPI's names, without MPI_. */
const ALIASES = new Map(
  Object.entries({
    float32: 'float',
    float64: 'double',
    char: 'int8',
    signed_char: 'int8',
    short: 'int16',
    int: 'int32',
    long: 'int64',
    long_long: 'int64',
    unsigned_char: 'uint8',
    unsigned_short: 'uint16',
    unsigned: 'uint32',
    unsigned_long: 'uint64',
    unsigned_long_long: 'uint64',
    c_complex: 'complex_float',
    c_float_complex: 'complex_float',
    c_double_complex: 'complex_double',
    c_bool: 'bool',
  }),
);

const LARGEST_DEFAULT = '16M';
const MOST_SIZES = 256;
const MOST_ELEMENTS = 2 ** 31 - 1;

export interface BenchPlan {
  type: string;
  op: string;
  sizes: number[];
}

export interface BenchFlags {
  sizes?: string;
  type?: string;
  op?: string;
}

function expandItem(item: string): number[] {
  const [from = 0, to = from, ...extra] = item.split(':').map(parseSize);
  if (extra.length > 0)
    throw new Refusal(`--sizes ${item}: a range is FROM:TO, and doubles at each step`);
  if (from === 0) throw new Refusal(`--sizes ${item}: a size is at least 1 byte`);
  if (from > to)
    throw new Refusal(
      `--sizes ${item}: the range runs backwards; write ${item.split(':').toReversed().join(':')}`,
    );
  const sizes: number[] = [];
  for (let bytes = from; bytes <= to; bytes *= 2) sizes.push(bytes);
  return sizes;
}

/** A list of sizes and doubling ranges, such as `8:1K,1M`; ascending, without repeats. */
function parseSizes(text: string): number[] {
  const sizes = [...new Set(text.split(',').flatMap(expandItem))].toSorted((a, b) => a - b);
  if (sizes.length > MOST_SIZES)
    throw new Refusal(`--sizes names ${sizes.length} sizes, and the limit is ${MOST_SIZES}`);
  return sizes;
}

function withoutPrefix(name: string): string {
  return name.replace(/^mpi_/i, '').replace(/_t$/i, '');
}

function findType(text: string): ElementType {
  const wanted = withoutPrefix(text).toLowerCase();
  const name = ALIASES.get(wanted) ?? wanted;
  const type = TYPES.find((candidate) => candidate.name === name);
  if (!type) throw unknownChoice('type', text, TYPE_NAMES);
  return type;
}

export function planBench(names: readonly string[], flags: BenchFlags): BenchPlan {
  for (const name of names) chooseFrom('benchmark', name, [...BENCHMARKS, 'all']);
  const type = findType(flags.type ?? 'float');
  const op = chooseFrom('op', withoutPrefix(flags.op ?? type.ops[0] ?? 'sum'), OPS);
  if (!type.ops.includes(op))
    throw new Refusal(
      `MPI does not define ${op} on ${type.name}; choose from: ${type.ops.join(', ')}`,
    );
  const sizes = parseSizes(flags.sizes ?? `${Math.max(8, type.bytes)}:${LARGEST_DEFAULT}`);
  for (const bytes of sizes) {
    if (bytes % type.bytes !== 0)
      throw new Refusal(
        `--sizes: ${bytes} is not a multiple of ${type.bytes}, the size of one ${type.name}`,
      );
    if (bytes / type.bytes > MOST_ELEMENTS)
      throw new Refusal(
        `--sizes: ${formatBytes(bytes)} is more elements than an MPI count holds (2^31 - 1)`,
      );
  }
  return { type: type.name, op, sizes };
}
