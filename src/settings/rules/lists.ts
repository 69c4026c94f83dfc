// Counted lists.
import { counted } from '../../base/units.ts';
import type { Finding } from '../findings.ts';
import { Cursor, EndOfFile, type Value } from './cursor.ts';
import type { Field } from './fields.ts';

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
  /** A rule was read where the lines show none. */
  isAskew = false;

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
        if (kind === RULES && this.ahead().heading.length > 0) this.isAskew = true;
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
