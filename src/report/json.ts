const INDENT = '  ';
/** No record goes deeper, and indenting a damaged one without end would be quadratic. */
const DEEPEST = 12;

function indented(value: unknown, depth: number): string {
  const isFlat =
    typeof value !== 'object' ||
    value === null ||
    'toJSON' in value ||
    depth > DEEPEST ||
    (Array.isArray(value) && value.every((entry) => typeof entry === 'number'));
  if (isFlat) return JSON.stringify(value) ?? 'null';
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const members = Array.isArray(value)
    ? value.map((entry) => indented(entry, depth + 1))
    : Object.entries(value)
        .filter(([, entry]) => entry !== undefined)
        .map(([key, entry]) => `${JSON.stringify(key)}: ${indented(entry, depth + 1)}`);
  if (members.length === 0) return `${open}${close}`;
  const margin = `\n${INDENT.repeat(depth)}`;
  return `${open}${margin}${INDENT}${members.join(`,${margin}${INDENT}`)}${margin}${close}`;
}

/** Indented, but with a list of numbers on one line: a large job's have millions. */
export function toJson(value: object): string {
  return `${indented(value, 0)}\n`;
}
