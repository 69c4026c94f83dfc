// Tells the kinds of file apart by their shape, which survives most damage.
import { type Field, groupByLine, splitFields } from './fields.ts';
import { isCollectiveOrLevel, isComponent } from './names.ts';
import { isVersionHeader } from './tuned-header.ts';

export type RulesKind = 'han' | 'tuned';

const ENOUGH_TEXT = 64 * 1024;

export function isJson(text: string): boolean {
  return text.trimStart().startsWith('{');
}

/** `64K` is one, and the address 10.0.0.1 is not. */
function isNumber({ text }: Field): boolean {
  return /^(?:0x[\da-f]+|[-+]?\d+(?: ?[kmg](?:i?b)?)?)$/i.test(text);
}

function tellApart(fields: readonly Field[], lines: readonly Field[][]): RulesKind {
  const tunedRules = lines.filter(
    (line) => line.filter(isNumber).length >= 3 && !line.some(({ text }) => text === '['),
  ).length;
  const components = fields.filter(
    ({ text }, index) => isComponent(text) && /\d/.test(fields[index - 1]?.text ?? ''),
  ).length;
  if (tunedRules > components) return 'tuned';
  const hasPairs = lines.some((line) => line.length === 2 || line[2]?.text.startsWith('@'));
  const hasNames = fields.some(({ text }) => isCollectiveOrLevel(text));
  return components > 0 || hasPairs || hasNames ? 'han' : 'tuned';
}

/** Undefined if the text does not look like a rules file at all. */
export function guessRulesKind(text: string): RulesKind | undefined {
  if (isJson(text)) {
    return /"(?:collectives|rule_file_version)"/.test(text) ? 'tuned' : undefined;
  }
  const sample = text
    .replace(/#[^\r\n]*/g, '')
    .trimStart()
    .slice(0, ENOUGH_TEXT);
  const fields = splitFields(sample);
  if (fields[0] && isVersionHeader(fields[0].text)) return 'tuned';

  const lines = groupByLine(fields);
  const isData = (line: Field[]): boolean => {
    const [first] = line;
    if (!first || /[=:]/.test(sample.slice(first.start, line.at(-1)?.end))) return false;
    // A table of measurements has fractions.
    if (line.some((field) => /^\d+\.\d+$/.test(field.text))) return false;
    return isNumber(first) || isCollectiveOrLevel(first.text);
  };
  const data = lines.filter(isData);
  const assigns = /^[ \t]*[a-z_"[][^\n=]{0,200}=/im.test(
    sample.slice(0, fields.find(isNumber)?.end),
  );
  if (assigns || !fields.some(isNumber) || data.length * 2 < lines.length) return undefined;

  return tellApart(fields, data);
}
