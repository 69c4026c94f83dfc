// A job's metric is a JavaScript pattern. Its authors know grep's and Python's, which JavaScript
// would often take silently for something else, so those spellings are translated or refused.
import { messageOf, Refusal } from '../../base/errors.ts';
import { shortened } from '../../base/units.ts';

const LONGEST_PATTERN = 1000;
const EXAMPLE = "'time: ([0-9.]+)'";

const POSIX_CLASSES: Record<string, string> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  blank: ' \\t',
  cntrl: '\\x00-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@\\[-`{-~',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9A-Fa-f',
};

const INSTEAD_OF: Record<string, string> = {
  '\\A': 'write ^ for the start of a line',
  '\\Z': 'write $ for the end of a line',
  '\\z': 'write $ for the end of a line',
  '\\K': 'put the number in parentheses',
  '\\h': 'write [ \\t]',
  '\\e': 'write \\x1b',
};

const LEADING_FLAGS = /^\(\?([ims]+)\)/;
const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[A-Za-z]|k<|.)/.source;
/** As in grep, a `]` that comes first is a member; but `[^]` alone is JavaScript's any character. */
const SET = /\[(?:\^\](?=\])|\^|\])?(?:\[:\w+:\]|\\.|[^\]\\])*\]/.source;
const PIECE = `${ESCAPE}|${SET}|${/\(\?P<|\(\?P=\w+\)|\{,\d+\}/.source}`;

function checkedEscape(escape: string): string {
  if (!/^\\[A-Za-z]$/.test(escape) || /[bBdDfnrsStvwW]/.test(escape)) return escape;
  const advice = INSTEAD_OF[escape] ?? 'list the characters in [ ], or remove the backslash';
  throw new Refusal(`has ${escape}, which JavaScript's patterns lack; ${advice}`);
}

function translateMember(member: string): string {
  if (member.startsWith('\\')) return checkedEscape(member);
  const name = member.slice(2, -2);
  const members = Object.hasOwn(POSIX_CLASSES, name) ? POSIX_CLASSES[name] : undefined;
  if (members) return members;
  throw new Refusal(
    `has the unknown class ${member}; choose from: ${Object.keys(POSIX_CLASSES).join(', ')}`,
  );
}

function translate(piece: string): string {
  if (piece.startsWith('\\')) return checkedEscape(piece);
  if (piece === '(?P<') return '(?<';
  if (piece.startsWith('(?P=')) return `\\k<${piece.slice(4, -1)}>`;
  if (piece.startsWith('{')) return `{0${piece.slice(1)}`;
  if (/^\[:[a-z]+:\]$/.test(piece))
    throw new Refusal(`has ${piece} outside a set; write [${piece}]`);
  return piece
    .replace(new RegExp(`${ESCAPE}|\\[:\\w+:\\]`, 'gs'), translateMember)
    .replace(/^(\[\^?)\](?=.)/s, '$1\\]');
}

function compile(pattern: string): RegExp {
  if (pattern.length > LONGEST_PATTERN)
    throw new Refusal(`is longer than the limit of ${LONGEST_PATTERN} characters`);
  if (pattern.includes('\b'))
    throw new Refusal('holds a backspace, which is what \\b means in "..."; use single quotes');
  const flags = [...new Set(`m${LEADING_FLAGS.exec(pattern)?.[1] ?? ''}`)].join('');
  const source = pattern.replace(LEADING_FLAGS, '').replace(new RegExp(PIECE, 'gs'), translate);
  try {
    return new RegExp(source, flags);
  } catch (error) {
    const reason = messageOf(error).split(': ').at(-1)?.toLowerCase();
    throw new Refusal(
      `is not a regular expression: ${reason}; put a \\ before any of ( ) [ * + ? that stands for itself`,
    );
  }
}

function hasGroup({ source }: RegExp): boolean {
  // The empty choice comes first, so the user's pattern is counted but never run.
  return (new RegExp(`|${source}`).exec('')?.length ?? 0) > 1;
}

/** `^` and `$` match at every line. The first group is the value. */
export function compileMetric(pattern: string): RegExp {
  try {
    const compiled = compile(pattern);
    if (hasGroup(compiled)) return compiled;
    const plain = pattern.includes('\\(') ? ', without backslashes' : '';
    throw new Refusal(`has no group; put parentheses around the number${plain}, as in ${EXAMPLE}`);
  } catch (error) {
    throw new Refusal(`the metric '${shortened(pattern)}' ${messageOf(error)}`);
  }
}
