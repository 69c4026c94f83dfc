// mca-params.conf as Open MPI's keyval parser reads it (opal/util/keyval). After a complaint that
// parser goes on with the rest of the line, so a bad line can still set something.

export interface Assignment {
  name: string;
  value: string;
}

export interface ParamsLine {
  /** From 1. */
  number: number;
  text: string;
  assignments: Assignment[];
  /** It has a `-x NAME[=VALUE]`. */
  exports: boolean;
  /** What the parser complains of and skips. */
  skipped: string;
  /** It starts a block comment that is open at its end. */
  opensComment: boolean;
}

export const LARGEST_PARAMS_FILE = 256 * 1024;
export const LONGEST_LINE = 8192;

const BLANKS = /[\f\t\v ]*/y;
const WORD = /[\w.-]+/y;
const EQUALS = /[\f\t\v ]*=[\f\t\v ]*/y;
const MCA_FLAG = /--?mca[\f\t\v ]+([\w.-]+)[\f\t\v ]+/y;
const EXPORT_FLAG = /--?x[\f\t\v ]+[\w.-]+/y;
/** Quotes hold a value with blanks together only if a blank follows them. */
const FLAG_VALUE = /'.*'(?=[\f\t\v ])|".*"(?=[\f\t\v ])|[^ \t]+/sy;

class Scanner {
  position = 0;

  constructor(readonly text: string) {}

  get rest(): string {
    return this.text.slice(this.position);
  }

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text);
    if (match) this.position = pattern.lastIndex;
    return match;
  }

  /** False if the comment goes on past this line. */
  leaveComment(): boolean {
    const end = this.text.indexOf('*/', this.position);
    this.position = end < 0 ? this.text.length : end + 2;
    return end >= 0;
  }
}

function withoutTrailingBlanks(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ' || text[end - 1] === '\t') end--;
  return text.slice(0, end);
}

function unquote(value: string): string {
  return /^['"]/.test(value) ? value.slice(1).trim().replace(/['"]$/, '').trimEnd() : value;
}

/** Takes one `-mca NAME VALUE` or `-x NAME[=VALUE]`. */
function takeFlag(scanner: Scanner, line: ParamsLine): boolean {
  const [flag, name] = scanner.take(MCA_FLAG) ?? [];
  if (flag !== undefined && name !== undefined) {
    const value = scanner.take(FLAG_VALUE)?.[0];
    if (value === undefined) line.skipped += flag;
    else line.assignments.push({ name, value: unquote(value) });
    return true;
  }
  if (!scanner.take(EXPORT_FLAG)) return false;
  if (scanner.take(EQUALS)) scanner.take(FLAG_VALUE);
  line.exports = true;
  return true;
}

/** A comment needs its newline: without one, its words are read like any others. */
function scan(scanner: Scanner, line: ParamsLine, hasNewline: boolean): void {
  let followsFlag = false;
  while (scanner.take(BLANKS) && scanner.rest !== '') {
    if (hasNewline && /^(#|\/\/)/.test(scanner.rest)) return;
    if (scanner.take(/\/\*/y)) {
      line.opensComment = !scanner.leaveComment();
      followsFlag = false;
    } else if (takeFlag(scanner, line)) {
      followsFlag = true;
    } else {
      const start = scanner.position;
      const name = scanner.take(WORD)?.[0];
      if (scanner.take(EQUALS)) {
        const value = withoutTrailingBlanks(scanner.rest);
        if (name === undefined || followsFlag) line.skipped += scanner.text.slice(start);
        else line.assignments.push({ name, value });
        return;
      }
      // A word that no `=` follows takes the next word with it.
      if (name === undefined) scanner.position++;
      else if (!followsFlag && scanner.take(BLANKS)) scanner.take(WORD);
      line.skipped += scanner.text.slice(start, scanner.position);
      followsFlag = false;
    }
  }
}

/** Leaves out empty lines and plain comments, and reads no further than LONGEST_LINE. */
export function* readParamsLines(text: string): Generator<ParamsLine> {
  const texts = text.split('\n');
  let isInComment = false;
  for (const [index, whole] of texts.entries()) {
    const hasNewline = index < texts.length - 1;
    if (whole === '' || (!isInComment && hasNewline && /^#[^\r]*$/.test(whole))) continue;
    const line: ParamsLine = {
      number: index + 1,
      text: whole,
      assignments: [],
      exports: false,
      skipped: '',
      opensComment: false,
    };
    const scanner = new Scanner(whole.slice(0, LONGEST_LINE));
    if (!isInComment || scanner.leaveComment()) {
      scan(scanner, line, hasNewline);
      isInComment = line.opensComment;
    }
    yield line;
  }
}
