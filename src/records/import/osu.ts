// The OSU Micro-Benchmarks. They print no rank count.
import { Refusal } from '../../base/errors.ts';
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
import { lastMatch } from './lines.ts';
import { type OsuTest, osuTest } from './osu-names.ts';
import { elementsOf, isSkipped, type Reading, type Section, type Tool } from './tool.ts';

const TITLE = /^\s*# OSU (.*? Test)\b/;
const DATATYPE = /^\s*# Datatype: (\w+)/;
/** Titles have spaces inside, and wide ones have none between. */
const COLUMN = /Transmit Size|Size|Iterations|Validation|MB\/s|Messages\/s|[A-Z][^()]*\([^()]*\)/g;
/** The first that a table has. "Overall" includes the computation that a non-blocking test adds. */
const TIMES = ['Pure Comm.(us)', 'Avg Latency(us)', 'Latency(us)', 'Bandwidth(MB/s)', 'MB/s'];
const FORMS = new Map([
  ['Size', WHOLE],
  ['Validation', /^(?:pass(?:ed)?|fail(?:ed)?|skipped)$/i],
  ['Overall(us)', NUMBER],
  ...TIMES.map((title) => [title, NUMBER] as const),
]);
const CONDITIONS = [
  /^\s*# (Send Buffer on .*|Rank 0 Memory on .*)/,
  /^\s*# Window creation: (\S+)/,
  /^\s*# Synchronization: (\S+)/,
  /^\s*# \[ (pairs: \d+) \] \[ (window size: \d+) \]/,
];

function columnsOf({ header }: Section): string[] {
  return (header.text.match(COLUMN) ?? []).map((title) =>
    title.replace(' (', '(').replace(/^Bi-/, ''),
  );
}

function rowOf(cells: Cells, time: string, name: string, variant: OsuTest['variant']): Reading {
  const bytes = numberIn(cells, 'Size') ?? 0;
  if (/^fail/i.test(cells.values.get('Validation') ?? ''))
    return wrongResult(cells.line, name, bytes, 'failed its validation');
  const timeUs = timeIn(cells, time, bytes);
  if (typeof timeUs !== 'number') return timeUs;
  return {
    line: cells.line.number,
    name,
    bytes,
    isOfAllBlocks: name.includes('reduce_scatter'),
    ranks: null,
    variant,
    timeUs,
    overallUs: numberIn(cells, 'Overall(us)'),
  };
}

function readTable(section: Section, { name, variant }: OsuTest): Reading[] {
  const columns = columnsOf(section);
  const time = TIMES.find((title) => columns.includes(title));
  if (!time) return [skip(section.header, 'unreadable', 'the header has no latency or bandwidth')];
  const [type] = lastMatch(section.above, DATATYPE);
  const elements = elementsOf(type, name.includes('reduce') ? 'sum' : undefined);
  const end = /^\s*# (?:OSU|Datatype)/;
  const sizes = { column: 'Size', mustAscend: true };
  return readCells(section.below, { columns, forms: FORMS, end, sizes }).map((cells) =>
    isSkipped(cells) ? cells : rowOf(cells, time, name, [elements, ...variant]),
  );
}

/** One title covers the tables of several datatypes. */
function read(sections: readonly Section[], path: string): Reading[] {
  let test: OsuTest | undefined;
  return sections.flatMap((section) => {
    const { above, header } = section;
    const [title] = lastMatch(above, TITLE);
    if (title)
      test = osuTest(
        title,
        CONDITIONS.flatMap((line) => lastMatch(above, line)),
      );
    if (test && (title || lastMatch(above, DATATYPE).length > 0)) return readTable(section, test);
    throw new Refusal(
      `${path}, line ${header.number}: nothing says which test this table is of; keep the line above it that begins with '# OSU'`,
    );
  });
}

export const OSU: Tool = {
  name: 'OSU',
  header: /^\s*#\s*(?:Size\s.*(?:\(us\)|MB\/s)|(?:Avg Latency|Overall) ?\(us\))/,
  banner: /^\s*# OSU .* Test v(\d[\w.-]*)/,
  read,
};
