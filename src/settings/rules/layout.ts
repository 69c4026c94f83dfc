// Where the rules are, judging by lines. Open MPI goes by counts alone; this is the second opinion
// that tells which count is wrong.
import { type Field, groupByLine, isForeignComment, isNumeric } from './fields.ts';
import { isCollectiveOrLevel, isComponent } from './names.ts';

export interface Layout {
  /** The first field of each rule. */
  ruleStarts: Set<Field>;
  /** Words that stand in for no number or name. */
  remarks: Set<Field>;
}

export const TUNED_COLUMNS = 4;

function withoutComments(fields: readonly Field[]): { lines: Field[][]; layout: Layout } {
  const remarks = new Set(fields.filter(isForeignComment));
  const lines = groupByLine(fields.filter((field) => !remarks.has(field)));
  return { lines, layout: { ruleStarts: new Set(), remarks } };
}

/** Then a line of two numbers is a rule, and not a size with its count. */
function headsOneToALine(lines: readonly Field[][]): boolean {
  const numbers = lines.map((line) => line.filter(isNumeric).length).filter((count) => count > 0);
  return numbers.slice(0, 4).every((count) => count === 1);
}

/** In a heading, a word counts if it is a known name, or alone on its line, where it is a misspelt one. */
function isRemark(field: Field, line: readonly Field[]): boolean {
  if (isNumeric(field)) return false;
  if (line.length === 1) return !/^\w+$/.test(field.text);
  const isOnlyWord = line.length === 2 && line.some(isNumeric);
  const amongNumbers = line.length > 2 && line.slice(0, 3).filter(isNumeric).length > 1;
  return !(isCollectiveOrLevel(field.text) && (isOnlyWord ? field === line[0] : amongNumbers));
}

export function tunedLayout(fields: readonly Field[]): Layout {
  const { lines, layout } = withoutComments(fields);
  const fewestInRule = headsOneToALine(lines) ? 2 : 3;
  for (const line of lines) {
    const last = line.findLastIndex(isNumeric);
    const startsAsRule =
      line[0] &&
      (isNumeric(line[0]) ||
        (last === TUNED_COLUMNS - 1 &&
          line.filter(isNumeric).length === last &&
          !isCollectiveOrLevel(line[0].text)));
    const isRule = startsAsRule && last + 1 >= fewestInRule;
    const width = (last + 1) % TUNED_COLUMNS === 0 ? TUNED_COLUMNS : line.length;
    for (const [index, field] of line.entries()) {
      if (isRule ? index > last : isRemark(field, line)) layout.remarks.add(field);
      else if (isRule && index % width === 0) layout.ruleStarts.add(field);
    }
  }
  return layout;
}

export function hanLayout(fields: readonly Field[]): Layout {
  const { lines, layout } = withoutComments(fields);
  const pairsAreRules = headsOneToALine(lines);
  for (const line of lines) {
    const bare = line.filter(({ text }) => !text.startsWith('@'));
    for (const [index, field] of line.entries()) {
      const next = line[index + 1];
      const isPair = index === 0 && bare.length === 2;
      const namesComponent =
        next !== undefined &&
        (isComponent(next.text) ||
          (isPair && (isNumeric(next) ? pairsAreRules : !isCollectiveOrLevel(next.text))));
      const previous = line[index - 1];
      const isSize = isNumeric(field) || (isPair && next !== undefined && isComponent(next.text));
      if (isSize && namesComponent) layout.ruleStarts.add(field);
      else if (previous && layout.ruleStarts.has(previous)) continue;
      else if (!/^[@[\]]/.test(field.text) && isRemark(field, line)) layout.remarks.add(field);
    }
  }
  return layout;
}
