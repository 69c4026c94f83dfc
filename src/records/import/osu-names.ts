// From an OSU title to the name of the MPI function, or else of the test's program.

export interface OsuTest {
  name: string;
  variant: readonly (string | undefined)[];
}

const DEVICE = /-(CUDA|ROCM|OPENACC|SYCL|MANAGED)\b/i;
const COLLECTIVE =
  /\b(barrier|bcast|(?:all)?reduce(?:_scatter(?:_block)?)?|(?:all)?gatherv?|scatterv?|alltoall[vw]?)\b/;
const PHRASES: [RegExp, string][] = [
  [/all-to-all/, 'alltoall'],
  [/broadcast/, 'bcast'],
  [/multiple bandwidth \/ message rate/, 'mbw_mr'],
  [/bi-directional bandwidth/, 'bibw'],
  [/bandwidth/, 'bw'],
  [/multi latency/, 'multi_lat'],
  [/multi-threaded latency/, 'latency_mt'],
  [/multi-process latency/, 'latency_mp'],
  [/^mpi[ _]| test$/g, ''],
];

function nameOf(title: string): string {
  const words = PHRASES.reduce(
    (text, [phrase, word]) => text.replace(phrase, word),
    title.replace(DEVICE, '').toLowerCase(),
  );
  const [collective] = COLLECTIVE.exec(words) ?? [];
  // OSU also has tests of OpenSHMEM, UPC and NCCL, whose names keep that word.
  if (!collective || !title.startsWith('MPI')) return words.replace(/[^a-z\d]+/g, '_');
  return [
    words.includes('non-blocking') ? 'i' : '',
    words.includes('neighborhood') ? 'neighbor_' : '',
    collective,
    words.includes('persistent') ? '_init' : '',
  ].join('');
}

export function osuTest(title: string, conditions: OsuTest['variant']): OsuTest {
  return { name: nameOf(title), variant: [DEVICE.exec(title)?.[1], ...conditions] };
}
