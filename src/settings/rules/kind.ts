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
  const isData = ([first]: Field[]): boolean =>
    first !== undefined &&
    (isNumber(first) || isCollectiveOrLevel(first.text)) &&
    !/^\s*[=:]/.test(sample.slice(first.end, first.end + 8));
  const data = lines.filter(isData);
  const assigns = /^[ \t]*[a-z_"[][^\n=]{0,200}=/im.test(
    sample.slice(0, fields.find(isNumber)?.end),
  );
  if (assigns || !fields.some(isNumber) || data.length * 2 < lines.length) return undefined;

  const tunedRules = data.filter(
    (line) => line.filter(isNumber).length >= 3 && !line.some(({ text: word }) => word === '['),
  );
  const components = fields.filter((field, index) => {
    const previous = fields[index - 1];
    return isComponent(field.text) && previous !== undefined && /\d/.test(previous.text);
  });
  if (components.length > 0) return components.length * 4 >= tunedRules.length ? 'han' : 'tuned';
  const pairs = data.filter((line) => line.length === 2 || line[2]?.text.startsWith('@'));
  if (pairs.length > 0 || tunedRules.length > 0) {
    return pairs.length > 2 * tunedRules.length ? 'han' : 'tuned';
  }
  return fields.some((field) => isCollectiveOrLevel(field.text)) ? 'han' : 'tuned';
}
