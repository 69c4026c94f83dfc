// Finds secrets in text and in lists of arguments by what stands around them.
import { holdsSecret, isSecretName, isSecretValue } from './secret-names.ts';

export const MASK = '***';

/** `NAME=` or `--option `, up to where the value begins. */
const NAMED = /(?<![\w.-])(?:([\w.-]+)=|(--?\w[\w.-]*)[ \t]+(?=[^\s-]))/g;
const VALUE = /"([^"]*)"|'([^']*)'|[^\s;&'"]+/y;
const WHOLE_ASSIGNMENT = /^([\w.-]+)=(.*)$/s;

/** Each matches a secret after its first group. */
const SHAPES = [
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  /(https?:\/\/)[\w-]{20,}(?=(?::[^\s/]*)?@)/g,
  /([?&](?:key|sig|(?:x-amz-|x-goog-)?signature)=)[^\s&'"]+/gi,
  /(\b(?:authorization: ?(?:\w+ )?|(?:x-api-key|private-token): ?))[^\s'"]+/gi,
  /(\bsshpass(?:\s+-v)?(?:\s+-P\s*\S+)?\s+-p\s*)(?:"[^"]*"|'[^']*'|\S+)/g,
];

function maskNamed(text: string): string {
  let masked = '';
  let copied = 0;
  for (const { 0: lead, 1: variable, 2: option, index } of text.matchAll(NAMED)) {
    const name = variable ?? option ?? '';
    if (index < copied || !isSecretName(name)) continue;
    VALUE.lastIndex = index + lead.length;
    const [written, doubleQuoted, singleQuoted] = VALUE.exec(text) ?? [];
    if (!written || !isSecretValue(name, doubleQuoted ?? singleQuoted ?? written)) continue;
    masked += text.slice(copied, index + lead.length) + MASK;
    copied = VALUE.lastIndex;
  }
  return masked + text.slice(copied);
}

/** In prose and in shell lines, where a space ends a value. */
export function maskText(text: string): string {
  return maskNamed(SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${MASK}`), text));
}

export function assignmentIn(word: string): [name: string, value: string] | undefined {
  const [, name, value = ''] = WHOLE_ASSIGNMENT.exec(word) ?? [];
  return name === undefined ? undefined : [name, value];
}

/** In one argument, where the value of `NAME=` reaches to the end. */
export function maskWord(word: string): string {
  const assignment = assignmentIn(word);
  return assignment && holdsSecret(...assignment) ? `${assignment[0]}=${MASK}` : maskText(word);
}

export function maskArguments(words: readonly string[]): string[] {
  const followsSshpass = (at: number): boolean => /(^|\/)sshpass$/.test(words[at - 1] ?? '');
  return words.map((word, at) => {
    const before = words[at - 1] ?? '';
    if (before === '-p' && followsSshpass(at - 1)) return MASK;
    if (/^-p./.test(word) && followsSshpass(at)) return `-p${MASK}`;
    const isValue = /^--?\w[\w.-]*$/.test(before) && !word.startsWith('--');
    return isValue && !/^-\w$/.test(word) && holdsSecret(before, word) ? MASK : maskWord(word);
  });
}
