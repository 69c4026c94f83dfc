// Steps through a file's fields as Open MPI does, but goes on with what was meant after a mistake.
import type { Finding } from '../findings.ts';
import { type Field, hasDigit, isForeignComment } from './fields.ts';
import type { Layout } from './layout.ts';
import { isComponent } from './names.ts';
import { type NumberFormat, readNumber } from './numbers.ts';
import type { Release } from './release.ts';
import { DROPS_FILE, quote } from './wording.ts';

/**
 * `exact` is Open MPI's own way. `names` also lets a word stand where a number should.
 * `layout` does too, and ends each list where the lines say, whatever its count.
 */
export type Mode = 'exact' | 'names' | 'layout';

export interface Source {
  text: string;
  fields: readonly Field[];
  layout: Layout;
  release: Release;
}

/** NaN stands for a value whose mistake has been reported. */
export interface Value {
  value: number;
  line: number;
}

export class EndOfFile extends Error {
  isReported = false;
}

export class TooManyErrors extends Error {}

const MOST_FINDINGS = 1000;
const LARGEST_INT = 2 ** 31 - 1;

export class Cursor {
  findings: Finding[] = [];
  /** The findings that hold whatever the file's structure is. */
  readonly certain = new Set<Finding>();
  readonly source: Source;
  readonly mode: Mode;
  position = 0;
  #lastRemarkLine = 0;
  readonly #counts = { error: 0, warning: 0 };

  constructor(source: Source, mode: Mode) {
    this.source = source;
    this.mode = mode;
  }

  report(severity: Finding['severity'], line: number, message: string): Finding {
    const finding = { severity, line, message };
    if (++this.#counts[severity] <= MOST_FINDINGS) {
      this.findings.push(finding);
    } else if (severity === 'error') {
      this.findings.push({
        severity,
        line,
        message: `checking stops after ${MOST_FINDINGS} errors; mend those and check again`,
      });
      throw new TooManyErrors();
    }
    return finding;
  }

  /** Reports a mistake at which Open MPI gives up. */
  reject(line: number, problem: string, remedy: string): void {
    this.report(
      'error',
      line,
      `${problem}, so ${this.source.release.name} ${DROPS_FILE}; ${remedy}`,
    );
  }

  peek(): Field | undefined {
    return this.source.fields[this.position];
  }

  take(): Field {
    const field = this.peek();
    if (!field) throw new EndOfFile();
    this.position++;
    return field;
  }

  /** The text between the previous field and the next. */
  gap(): string {
    const { text, fields } = this.source;
    return text.slice(fields[this.position - 1]?.end ?? 0, this.peek()?.start);
  }

  /** Open MPI looks for `@`, `[` and `]` past blanks, line feeds and comments, and no further. */
  isNextInSight(): boolean {
    return /^[ \t\n]*$/.test(this.gap().replace(/#[^\n]*/g, ''));
  }

  isRemark(field: Field): boolean {
    if (this.mode === 'exact') return !hasDigit(field) || isForeignComment(field);
    return this.source.layout.remarks.has(field);
  }

  #endsRule(): boolean {
    const size = this.source.fields[this.position - 2];
    return size !== undefined && this.source.layout.ruleStarts.has(size);
  }

  /** Steps over the words before a number. */
  skipRemarks(): void {
    const { name } = this.source.release;
    for (let field = this.peek(); field && this.isRemark(field); field = this.peek()) {
      const { text, line } = this.take();
      if (hasDigit(field)) {
        const message = `${name} reads the digits in ${quote(text)} as data; start comments with #`;
        this.certain.add(this.report('error', line, message));
      } else if (/^@\w/.test(text)) {
        this.report(
          'error',
          line,
          `${name} drops ${quote(text)}; an algorithm may only follow 'han'`,
        );
      } else if (isComponent(text) && this.#endsRule()) {
        const message = `${name} expects no rule here: it skips ${quote(text)} and takes the size for part of a heading`;
        this.report('error', line, `${message}; correct the counts above`);
      } else if (line !== this.#lastRemarkLine) {
        this.report('warning', line, `${name} skips ${quote(text)}; start comments with #`);
        this.#lastRemarkLine = line;
      }
    }
  }

  /** A number that Open MPI keeps in an int. `remedy` says what to write in place of a word. */
  int(what: string, remedy?: (word: string) => string): Value {
    const { value, line } = this.#number(what, 'any base', remedy);
    if (!(value > LARGEST_INT)) return { value, line };
    const message = `the ${what} overflows the 32 bits that ${this.source.release.name} keeps it in`;
    this.report('error', line, `${message}; write at most ${LARGEST_INT}`);
    return { value: Number.NaN, line };
  }

  messageSize(format: NumberFormat): Value {
    return this.#number('message size', format);
  }

  #number(what: string, format: NumberFormat, remedy?: (word: string) => string): Value {
    this.skipRemarks();
    const field = this.take();
    const { text, line } = field;
    const { name } = this.source.release;
    if (!hasDigit(field)) {
      const effect = `${name} skips ${quote(text)} and takes the next number as the ${what}, which shifts all that follows`;
      this.report('error', line, `${effect}; ${remedy?.(text) ?? 'write a number'}`);
      return { value: Number.NaN, line };
    }
    const { meant, misreading } = readNumber(text, format);
    if (misreading) this.certain.add(this.report('error', line, `${name} ${misreading}`));
    if (!(meant < 0)) return { value: meant, line };
    const effect = format === 'decimal' ? 'reads it as a huge one' : DROPS_FILE;
    this.report('error', line, `the ${what} is negative, so ${name} ${effect}; write 0 or more`);
    return { value: Number.NaN, line };
  }
}
