// The names in a HAN rules file. Open MPI reads each up to the next white space, and compares exactly.
import type { Cursor, Value } from './cursor.ts';
import { type Field, isForeignComment } from './fields.ts';
import { COLLECTIVES, hanComponents, hanAlgorithms, LEVELS } from './names.ts';
import { nearestName, numbered, quote, suggestName } from './wording.ts';

/** Open MPI 4.1 reads up to 32 bytes and a terminator into a buffer of 32. */
const LONGEST_WORD = 31;
const LOOK_AHEAD = 64;

function checkComments(cursor: Cursor, line: number): void {
  const { release } = cursor.source;
  if (release.atLeast('5')) return;
  const lines = cursor.gap().split(/\r\n?|\n/);
  for (const [index, text] of lines.entries()) {
    const [word = ''] = /#[^\t-\r ]*/.exec(text) ?? [];
    if (Buffer.byteLength(word) <= LONGEST_WORD) continue;
    const message = `${quote(word)} is longer than ${LONGEST_WORD} bytes and stands before a name, where it overruns a buffer of ${release.name} by one byte`;
    cursor.report(
      'warning',
      line - (lines.length - 1 - index),
      `${message}; put a space after the #`,
    );
  }
}

/** Takes the next word, and reports whatever Open MPI would take with it or in its place. */
function takeWord(cursor: Cursor, what: string): Field {
  const isAside = (field: Field): boolean =>
    cursor.mode === 'exact' ? isForeignComment(field) : cursor.isRemark(field);
  let aside: Field | undefined;
  for (let next = cursor.peek(); next && isAside(next); next = cursor.peek()) {
    aside ??= next;
    cursor.take();
  }
  checkComments(cursor, cursor.peek()?.line ?? 1);
  const [before] = /[^\t-\r ]/.exec(cursor.gap().replace(/#[^\r\n]*/g, '')) ?? [];
  const field = cursor.take();
  const [glued = ''] =
    /^[^\t-\r ]*/.exec(cursor.source.text.slice(field.end, field.end + LOOK_AHEAD)) ?? [];
  if (aside) {
    cursor.reject(
      aside.line,
      `${quote(aside.text)} is taken for the ${what}`,
      'start comments with #',
    );
  } else if (before !== undefined) {
    cursor.reject(
      field.line,
      `${quote(before)} is taken as part of the ${what}`,
      'put only spaces before it',
    );
  } else if (glued !== '') {
    const problem = `${quote(glued)} is taken as part of the ${what} ${quote(field.text)}`;
    cursor.reject(field.line, problem, 'put a space after the name');
  }
  return field;
}

/** By name or by decimal number. After a mistake, the one that was meant, or NaN. */
function identify(
  cursor: Cursor,
  { text, line }: Pick<Field, 'text' | 'line'>,
  what: string,
  names: readonly string[],
): Value {
  const isNumber = /^[-+]?\d+$/.test(text);
  const value = isNumber ? Number(text) : names.indexOf(text);
  if (names[value] !== undefined) return { value, line };
  const remedy = isNumber ? `write one of ${numbered(names, 0)}` : suggestName(text, names);
  cursor.reject(line, `there is no ${what} ${quote(text)}`, remedy);
  const meant = isNumber ? undefined : nearestName(text, names);
  return { value: meant === undefined ? Number.NaN : names.indexOf(meant), line };
}

export function readCollective(cursor: Cursor): Value {
  const field = takeWord(cursor, 'collective');
  // Open MPI stops comparing at the v or w of these names.
  const [stem] = /^(?:(?:neighbor_)?all(?:gatherv|toall[vw])|gatherv)/.exec(field.text) ?? [];
  const text = stem !== undefined && field.text.length <= LONGEST_WORD ? stem : field.text;
  return identify(cursor, { text, line: field.line }, 'collective', COLLECTIVES);
}

export function readLevel(cursor: Cursor): Value {
  if (cursor.source.release.atLeast('5')) {
    return identify(cursor, takeWord(cursor, 'level'), 'level', LEVELS);
  }
  const choices = `write one of ${numbered(LEVELS, 0)}`;
  let meant = Number.NaN;
  const { value, line } = cursor.int('level', (word) => {
    const name = nearestName(word, LEVELS);
    if (name === undefined) return `${choices}, as a number`;
    meant = LEVELS.indexOf(name);
    return `write ${meant}, since levels have names only from Open MPI 5.0`;
  });
  if (value >= LEVELS.length) cursor.reject(line, `there is no level ${value}`, choices);
  return { value: Number.isNaN(value) ? meant : value, line };
}

/** Empty after a mistake that leaves it unknown. */
export function readComponent(cursor: Cursor): string {
  const { release } = cursor.source;
  const names = hanComponents(release);
  const { text, line } = takeWord(cursor, 'component');
  if (names.includes(text)) return text;
  const byNumber = /^\d+$/.test(text) ? names[Number(text)] : undefined;
  if (byNumber !== undefined) {
    cursor.reject(
      line,
      `the component is a number, ${Number(text)}`,
      `write its name, '${byNumber}'`,
    );
    return byNumber;
  }
  if (text.startsWith('han@')) {
    const remedy = release.atLeast('5')
      ? 'put a space before the @'
      : "write 'han', since @ needs Open MPI 5.0";
    cursor.reject(line, `there is no component ${quote(text)}`, remedy);
    return 'han';
  }
  cursor.reject(line, `there is no component ${quote(text)}`, suggestName(text, names));
  return nearestName(text, names) ?? '';
}

/** Reads `@name` or `@ name`. */
export function readAlgorithm(cursor: Cursor, collective: string, component: string): void {
  const { release } = cursor.source;
  const isRead = release.atLeast('5') && component === 'han' && cursor.isNextInSight();
  const take = (): Field => (isRead ? takeWord(cursor, 'algorithm') : cursor.take());
  const { text: mark, line } = take();
  const text = mark === '@' ? take().text : mark.slice(1);
  const written = quote(`@${text}`);
  if (!isRead) {
    if (component === '') return;
    const effect = /\d/.test(text)
      ? `takes the digits of ${written} for the next number`
      : `drops ${written}, or ignores the whole file if a name is due next`;
    const remedy = !release.atLeast('5')
      ? 'remove it, since it needs Open MPI 5.0; han.use_simple_COLLECTIVE and han.reproducible choose algorithms here'
      : `an algorithm may only follow 'han', after a space`;
    cursor.report('error', line, `${release.name} ${effect}; ${remedy}`);
  } else if (collective !== '') {
    const names = ['default', ...hanAlgorithms(release, collective)];
    if (names.length > 1 || text === 'default') {
      identify(cursor, { text, line }, `${collective} algorithm`, names);
    } else {
      const message = `HAN has no algorithms for ${collective}, and ${written} crashes ${release.name} in MPI_Init`;
      cursor.report('error', line, `${message}; remove it`);
    }
  }
}
