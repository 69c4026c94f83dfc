// The Intel MPI Benchmarks.
import { Refusal } from '../../base/errors.ts';
import type { SkippedLine } from '../schema.ts';
import {
  type Cells,
  NUMBER,
  numberIn,
  readCells,
  skip,
  timeIn,
  WHOLE,
  wrongResult,
} from './cells.ts';
import { type Line, lastMatch, wordsOf } from './lines.ts';
import { elementsOf, isSkipped, type Reading, type Row, type Section, type Tool } from './tool.ts';

const BANNER = /^\s*#\s+Intel ?\(R\) MPI Benchmarks?(?: Suite)? V?([^,]+),/;
const TITLE = /^\s*# Benchmarking (?:Multi-)?(\S+)/;
const GAVE_UP = /^\s*(?:\d+\s+)?(\d+) (time-out|out-of-mem|int-overflow)\b/;
/** The first that a table has. t_ovrl includes the computation that a non-blocking test adds. */
const TIMES = ['t_avg[usec]', 't_pure[usec]', 't[usec]', 'Mbytes/sec'];
const FORMS = new Map([
  ...['Group', '#bytes', '#repetitions'].map((title) => [title, WHOLE] as const),
  ...[...TIMES, 't_ovrl[usec]', 'defects'].map((title) => [title, NUMBER] as const),
]);
/** -msglen takes sizes in any order. */
const SIZES = { column: '#bytes', mustAscend: false };

type Test = Pick<Row, 'name' | 'isOfAllBlocks' | 'ranks' | 'groups' | 'variant'>;

/** `preamble` is what stands above the run's first table. */
function testOf(title: string, above: readonly Line[], preamble: readonly Line[]): Test {
  const name = title.toLowerCase().replace(/_persist$/, '_init');
  const own = above.slice(above.findLastIndex(({ text }) => TITLE.test(text)));
  const [groups, each] = lastMatch(own, /\( *(\d{1,9}) groups of +(\d{1,9}) process/);
  const [ranks = each] = lastMatch(own, /#processes = (\d{1,9})\b/);
  const [version = ''] = lastMatch(preamble, BANNER);
  const stated = (key: string): string | undefined =>
    lastMatch(preamble, new RegExp(String.raw`# ${key} +: +(\w+)`))[0];
  const elements = name.includes('reduce')
    ? elementsOf(stated('MPI_Datatype for reductions'), stated('MPI_Op'))
    : elementsOf(stated('MPI_Datatype'));
  const [mode] = lastMatch(own, /MODE: (\S+)/);
  return {
    name,
    // Up to 2018, the size was split among the ranks.
    isOfAllBlocks: name.includes('reduce_scatter') && Number.parseInt(version) < 2019,
    ranks: Number(ranks) || null,
    groups: Number(groups) || undefined,
    variant: [name.includes('barrier') ? undefined : elements, mode?.toLowerCase()],
  };
}

function rowOf(cells: Cells, time: string, test: Test): Reading {
  const bytes = numberIn(cells, '#bytes') ?? 0;
  const defects = numberIn(cells, 'defects');
  if (defects !== undefined && defects !== 0)
    return wrongResult(cells.line, test.name, bytes, 'has defects');
  const timeUs = timeIn(cells, time, bytes);
  if (typeof timeUs !== 'number') return timeUs;
  const group = cells.values.get('Group');
  return {
    ...test,
    line: cells.line.number,
    bytes,
    variant: [
      ...test.variant,
      defects === 0 ? 'check build' : undefined,
      group && `group ${group}`,
    ],
    timeUs,
    overallUs: numberIn(cells, 't_ovrl[usec]'),
  };
}

function givenUp(line: Line, name: string): SkippedLine[] {
  const [, bytes, why] = GAVE_UP.exec(line.text) ?? [];
  return why ? [skip(line, 'not_measured', `IMB gave up ${name} of ${bytes} bytes: ${why}`)] : [];
}

function readTable({ header, below }: Section, test: Test): Reading[] {
  const columns = wordsOf(header.text);
  const time = TIMES.find((title) => columns.includes(title));
  if (!time) return [skip(header, 'unreadable', 'the header has no time or bandwidth')];
  const rows = readCells(
    below.filter(({ text }) => !GAVE_UP.test(text)),
    { columns, forms: FORMS, sizes: SIZES, end: /^\s*#(?:-{5}| Benchmarking| All processes)/ },
  );
  return [
    ...rows.map((cells) => (isSkipped(cells) ? cells : rowOf(cells, time, test))),
    ...below.flatMap((line) => givenUp(line, test.name)),
  ];
}

function read(sections: readonly Section[], path: string): Reading[] {
  let preamble: readonly Line[] = [];
  return sections.flatMap((section) => {
    const { above, header } = section;
    if (above.some(({ text }) => BANNER.test(text)))
      preamble = above.filter(({ text }) => BANNER.test(text) || text.includes('# MPI_')).slice(-9);
    const [title] = lastMatch(above, TITLE);
    if (title) return readTable(section, testOf(title, above, preamble));
    throw new Refusal(
      `${path}, line ${header.number}: nothing says which test this table is of; keep the lines above it from '# Benchmarking' on`,
    );
  });
}

export const IMB: Tool = {
  name: 'IMB',
  header: /^\s*(?:Group\s+)?(?:#bytes\s+)?#repetitions\s/,
  banner: BANNER,
  read,
};
