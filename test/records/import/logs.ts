// Made-up logs, laid out as the tools print them.
import { importText } from '../../../src/records/import/index.ts';

const right = (cells: (string | number)[], width: number) =>
  cells.map((cell) => String(cell).padStart(width)).join('');

export const read = (text: string, ranks?: number, path = 'log') =>
  importText(text, path, { ranks });

export const timesOf = (text: string) => read(text).results.map((row) => [row.bytes, row.time_us]);

/** Rows are "size cell cell ...", and the header's titles are parted by commas. */
export function osuTable(header: string, rows: string[]) {
  const [first, ...titles] = header.split(',');
  const lines = rows.map((row) => row.split(' '));
  return [[`# ${first}`, ...titles], ...lines]
    .map(([size, ...cells]) => `${size.padEnd(10)}${right(cells, 18)}\n`)
    .join('');
}

export function osu(
  rows: string[],
  title = 'MPI Allreduce Latency',
  header = 'Size,Avg Latency(us)',
) {
  return `\n# OSU ${title} Test v7.0\n${osuTable(header, rows)}`;
}

export const IMB_BANNER = `#${'-'.repeat(50)}
#    Intel(R) MPI Benchmarks 2021.3, MPI-1 part
# MPI_Datatype                   :   MPI_BYTE
# MPI_Datatype for reductions    :   MPI_DOUBLE
# MPI_Op                         :   MPI_SUM
`;
export const IMB_HEADER = '#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]';

export function imb(name: string, who: string, rows: string[], header = IMB_HEADER) {
  const rule = `#${'-'.repeat(60)}`;
  const table = [header, ...rows].map((row) => right(row.split(' '), 13));
  return ['', rule, `# Benchmarking ${name} `, `# ${who} `, rule, ...table, ''].join('\n');
}

export const NCCL_HEADER =
  'size count type redop root time algbw busbw #wrong time algbw busbw #wrong';

export function nccl(
  rows: string[],
  { header = NCCL_HEADER, program = '', ranks = 4, errors = 0 } = {},
) {
  return [
    ...(program ? [`# Collective test starting: ${program}_perf`] : []),
    '# nThread 1 nGpus 1 minBytes 8 maxBytes 8589934592 step: 2(factor)',
    '# Using devices',
    ...Array.from(
      { length: ranks },
      (_, rank) => `#  Rank  ${rank} Group  0 Pid 7${rank} on gpu1 device  ${rank} [0x1b] H100`,
    ),
    `#${right(header.split(' '), 12).slice(1)}`,
    ...rows.map((row) => right(row.split(' '), 12)),
    `# Out of bounds values : ${errors} ${errors ? 'FAILED' : 'OK'}`,
    '',
  ].join('\n');
}

export const CLEAN = {
  osu: osu(['4 1.25', '8 12.50', '8589934592 987654.32']),
  imb:
    IMB_BANNER +
    imb('Allreduce', '#processes = 4', [
      '4 1000 1.10 1.40 1.25',
      '8 1000 9.00 14.00 12.50',
      '8589934592 2 9.00 999999.00 987654.32',
    ]),
  nccl: nccl(
    [
      '4 1 float sum -1 1.25 0.00 0.00 0 1.50 0.00 0.00 0',
      '8 2 float sum -1 12.50 0.00 0.00 0 13.75 0.00 0.00 0',
      '8589934592 2147483648 float sum -1 987654.32 8.70 13.05 0 987000 8.70 13.05 0',
    ],
    { program: 'all_reduce' },
  ),
};
