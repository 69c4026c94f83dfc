// Counted lists, and the search for the reading of a file that explains it best.
import { counted } from '../../base/units.ts';
import type { Finding } from '../findings.ts';
import { Cursor, EndOfFile, type Mode, type Source, type Value } from './cursor.ts';
import { type Field, hasDigit } from './fields.ts';
import { quote } from './wording.ts';

export interface ListKind {
  noun: string;
  /** How many fields lie between the start of an item and its first rule. */
  heading: number;
}

export const RULES: ListKind = { noun: 'rule', heading: 0 };
export const BLOCKS: ListKind = { noun: 'communicator size', heading: 2 };

/** More than any heading, even after a few empty lists. */
const FARTHEST_RULE = 16;

export class ListCursor extends Cursor {
  /** Wrong counts, each with the position at which its list ended. */
  readonly miscounts = new Map<Finding, number>();

  /** The fields before the next rule, and that rule's first. */
  ahead(): { heading: Field[]; rule?: Field } {
    const { fields, layout } = this.source;
    const heading: Field[] = [];
    for (let at = this.position; heading.length < FARTHEST_RULE; at++) {
      const field = fields[at];
      if (!field || layout.ruleStarts.has(field)) return { heading, rule: field };
      if (!layout.remarks.has(field)) heading.push(field);
    }
    return { heading };
  }

  #itemFollows(kind: ListKind, isExpected: boolean): boolean {
    if (this.mode !== 'layout') return isExpected;
    const { heading, rule } = this.ahead();
    if (rule && heading.length === kind.heading) return true;
    const counts = heading.slice(0, kind.heading).filter((_, index) => index % 2 === 1);
    return isExpected && counts.some(({ text }) => text === '0');
  }

  list<Item>(kind: ListKind, readItem: (index: number) => Item): { count: Value; items: Item[] } {
    const count = this.int(`number of ${kind.noun}s`);
    const items: Item[] = [];
    let lineOfExtra: number | undefined;
    try {
      while (this.#itemFollows(kind, items.length < count.value)) {
        if (items.length === count.value) lineOfExtra = this.peek()?.line;
        items.push(readItem(items.length));
      }
    } catch (error) {
      // Only the innermost list is to blame.
      if (error instanceof EndOfFile && !error.isReported && items.length < count.value) {
        error.isReported = true;
        this.#reportMiscount(kind, count, items.length, undefined);
      }
      throw error;
    }
    if (items.length !== count.value && !Number.isNaN(count.value)) {
      this.#reportMiscount(kind, count, items.length, lineOfExtra);
    }
    return { count, items };
  }

  #reportMiscount(kind: ListKind, count: Value, found: number, lineOfExtra?: number): void {
    const { name } = this.source.release;
    const next = this.peek();
    const effect =
      lineOfExtra !== undefined
        ? `${name} drops or misreads the file from line ${lineOfExtra} on`
        : next
          ? `${name} takes line ${next.line} for one more, and misreads or ignores the file`
          : `${name} reaches the end on line ${this.source.fields.at(-1)?.line} and ignores the whole file`;
    const problem = `the count says ${counted(count.value, kind.noun)}, but ${found} ${found === 1 ? 'follows' : 'follow'}`;
    const remedy = `write ${found}${lineOfExtra === undefined ? ', or add what is missing' : ''}`;
    const finding = this.report('error', count.line, `${problem}: ${effect}; ${remedy}`);
    this.miscounts.set(finding, this.position);
  }
}

export interface Grammar {
  /** Reads a whole file, and reports on it. */
  read(cursor: ListCursor): void;
  /** The fields that lead up to a rule, for messages. */
  headings: string;
}

interface Reading {
  findings: Finding[];
  errors: number;
  /** Every field found its place. */
  isComplete: boolean;
  certain: Set<Finding>;
}

function reportLeftovers(
  cursor: ListCursor,
  grammar: Grammar,
  next: Field,
  end: number,
): Finding[] {
  const { name } = cursor.source.release;
  const { rule } = cursor.ahead();
  const message =
    cursor.mode === 'layout' && rule
      ? `a field is missing or extra between here and the rule on line ${rule.line}, so ${name} misreads or ignores the file; ${grammar.headings}`
      : `${name} has read all that the counts announce, and ignores the rest from ${quote(next.text)} on; raise the count that is too low, or remove the rest`;
  cursor.report('error', next.line, message);
  if (!rule) return cursor.findings;
  // The lists that ended here did so because of this.
  return cursor.findings.filter((finding) => cursor.miscounts.get(finding) !== end);
}

function attempt(source: Source, grammar: Grammar, mode: Mode): Reading {
  const cursor = new ListCursor(source, mode);
  let { findings } = cursor;
  let isComplete = false;
  try {
    grammar.read(cursor);
    const end = cursor.position;
    cursor.skipRemarks();
    const next = cursor.peek();
    if (next) findings = reportLeftovers(cursor, grammar, next, end);
    isComplete = !next;
  } catch (error) {
    if (!(error instanceof EndOfFile)) throw error;
    if (!error.isReported) {
      const line = source.fields.at(-1)?.line ?? 1;
      cursor.reject(line, 'the file ends too early', grammar.headings);
    }
  }
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return { findings, errors, isComplete, certain: cursor.certain };
}

/** A heading of some length, and then rules that stand out from it. */
function hasUsualLayout({ fields, layout }: Source): boolean {
  const first = fields.findIndex((field) => layout.ruleStarts.has(field));
  return first >= 0 && fields.slice(0, first).filter(hasDigit).length >= 3;
}

export function readBest(source: Source, grammar: Grammar): Finding[] {
  const exact = attempt(source, grammar, 'exact');
  if (exact.errors === 0) return exact.findings;
  const byLayout = attempt(source, grammar, 'layout');
  const [best] = [byLayout, attempt(source, grammar, 'names'), exact]
    .filter(({ isComplete, errors }) => isComplete && errors > 0)
    .toSorted((a, b) => a.errors - b.errors);
  if (best) return best.findings;
  if (hasUsualLayout(source) && byLayout.errors > 0) return byLayout.findings;
  // Once Open MPI has lost its place, what it goes on to find says nothing about the file.
  const first = exact.findings.find(
    (finding) => finding.severity === 'error' && !exact.certain.has(finding),
  );
  return exact.findings.filter((finding) => finding === first || exact.certain.has(finding));
}
