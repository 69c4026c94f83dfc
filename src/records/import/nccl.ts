// nccl-tests.
import {
  ANY_NUMBER,
  type Cells,
  NUMBER,
  numberIn,
  readCells,
  skip,
  WHOLE,
  wrongResult,
} from './cells.ts';
import { type Line, lastMatch, wordsOf } from './lines.ts';
import { isOfAllBlocks, ncclName } from './nccl-names.ts';
import { elementsOf, isSkipped, type Reading, type Row, type Section, type Tool } from './tool.ts';

const FOOTER = /^\s*# Out of bounds values *: *(\d+)/;
const END = /^\s*# (?:Out of bounds|Avg bus|nThread|Collective test|nccl-tests|Using devices)/;
const DEBUG = /NCCL (?:INFO|WARN|TRACE|version)/;
const ERRORS = new RegExp(`^N/A$|${ANY_NUMBER.source}`, 'i');
/** The second of two columns with one title is the in-place one. */
const IN_PLACE = 'in-place ';
const FORMS = new Map([
  ['size', WHOLE],
  ['count', WHOLE],
  ['type', /^[a-z]\w*$/i],
  ['redop', /^[a-z]*$/i],
  ...['', IN_PLACE].flatMap((half): [string, RegExp][] => [
    [`${half}time`, NUMBER],
    [`${half}errors`, ERRORS],
  ]),
]);
/** The old `error` column is a difference, of which the tests allowed so much for each other rank. */
const ROUNDING = new Map([
  ['half', 1e-2],
  ['bfloat16', 1e-2],
  ['float', 1e-5],
  ['double', 1e-12],
]);

type Test = Pick<Row, 'name' | 'ranks' | 'groups'> & { hasDifferences: boolean };

function columnsOf(header: Line): string[] {
  const titles = wordsOf(header.text.replace('#', ''))
    .filter((title) => title !== 'timestamp')
    .map((title) => title.replace(/^(?:#wrong|error)$/, 'errors').replace('cputime', 'time'));
  return titles.map((title, at) => (titles.indexOf(title) < at ? IN_PLACE + title : title));
}

/** NCCL's first call logs between a row's description and its times, which follow on a later line. */
function rejoined({ header, below }: Section): Line[] {
  const width = header.text.search(/\s+(?:cpu)?time\b/);
  const lines: Line[] = [];
  let start: Line | undefined;
  for (const line of below) {
    if (!DEBUG.test(line.text)) {
      const isRest = start && /^\s*[\d.]+\s+\d+\.\d/.test(line.text);
      if (start && isRest)
        lines[lines.length - 1] = { ...start, text: `${start.text} ${line.text}` };
      else lines.push(line);
      start = undefined;
    } else if (/^\s*\d+\s+\d+\s/.test(line.text)) {
      start = { ...line, text: line.text.slice(0, width) };
      lines.push(start);
    }
  }
  return lines;
}

/** Some tests leave `redop` empty. */
function splitRow(text: string, columns: readonly string[]): string[] {
  const words = wordsOf(text.replace(/ \d{4}-\d\d-\d\d [\d:]+$/, ''));
  const op = columns.indexOf('redop');
  return op >= 0 && /^-?\d/.test(words[op] ?? '') ? words.toSpliced(op, 0, '') : words;
}

/** By the highest rank, because people shorten the list. NCCL_TESTS_SPLIT makes several groups. */
function layoutOf(above: readonly Line[]): Pick<Row, 'ranks' | 'groups'> {
  const start = above.findLastIndex(({ text }) => text.includes('# Using devices'));
  const devices = above
    .slice(start + 1)
    .map(({ text }) => /^\s*#\s+Rank +(\d{1,9}) +(?:Group +(\d+) +)?Pid/.exec(text))
    .filter((match) => match !== null);
  const all = devices.reduce((most, [, rank]) => Math.max(most, Number(rank) + 1), 0);
  const groups = new Set(devices.map(([, , group]) => group)).size;
  return {
    ranks: Number.isInteger(all / groups) ? all / groups : null,
    groups: groups > 1 ? groups : undefined,
  };
}

function isWrong({ values }: Cells, { hasDifferences, ranks }: Test): boolean {
  const rounding = hasDifferences ? (ROUNDING.get(values.get('type') ?? '') ?? 0) : 0;
  return [values.get('errors'), values.get(`${IN_PLACE}errors`)].some(
    (text = 'N/A') => text !== 'N/A' && !(Number(text) <= rounding * ((ranks ?? 2) - 1)),
  );
}

function rowOf(cells: Cells, place: number, test: Test): Reading {
  const { name, ranks, groups } = test;
  const { line, values } = cells;
  const bytes = Number(values.get('size'));
  if (isWrong(cells, test)) return wrongResult(line, name, bytes, 'gave wrong values');
  const root = numberIn(cells, 'root') ?? -1;
  const op = name.includes('reduce') ? values.get('redop') : undefined;
  return {
    line: line.number,
    name,
    bytes,
    isOfAllBlocks: isOfAllBlocks(name),
    ranks,
    groups,
    variant: [elementsOf(values.get('type'), op), root > 0 ? `root ${root}` : undefined],
    place: bytes === 0 ? place : undefined,
    timeUs: Number(values.get('time')),
    inPlaceUs: numberIn(cells, `${IN_PLACE}time`),
    printed: { algbw: Number(values.get('algbw')), busbw: Number(values.get('busbw')) },
  };
}

function readTable(section: Section, path: string): Reading[] {
  const { above, header, below } = section;
  const columns = columnsOf(header);
  const split = (text: string): string[] => splitRow(text, columns);
  // Sizes repeat by rounding, and for each type, op, root and cycle of -N.
  const found = readCells(rejoined(section), { columns, forms: FORMS, end: END, split });
  const rows = found.flatMap((cells) => (isSkipped(cells) ? [] : cells));
  const layout = layoutOf(above);
  // With -C the times are the CPU's, which must never be set against a collective's.
  const suffix = header.text.includes('cputime') ? '_cputime' : '';
  const name = ncclName(section, rows, layout.ranks, path) + suffix;
  const test = { ...layout, name, hasDifferences: !header.text.includes('#wrong') };
  const footer = below.find(({ text }) => FOOTER.test(text));
  const [errors] = lastMatch(footer ? [footer] : [], FOOTER);
  if (footer && Number(errors) > 0 && !rows.some((cells) => isWrong(cells, test)))
    return [
      skip(footer, 'wrong_result', `${name} gave wrong values, in any row of the table above`),
    ];
  return found.map((cells, place) => (isSkipped(cells) ? cells : rowOf(cells, place, test)));
}

export const NCCL: Tool = {
  name: 'nccl-tests',
  header: /^\s*#\s+size\s+count\s+type\s.*time\s+algbw\s+busbw/,
  banner: /^\s*# nccl-tests version (\S+)/,
  read: (sections, path) => sections.flatMap((section) => readTable(section, path)),
};
