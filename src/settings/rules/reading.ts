// The search for the reading of a file that explains it best.
import type { Finding } from '../findings.ts';
import { EndOfFile, type Mode, type Source, TooManyErrors } from './cursor.ts';
import { type Field, hasDigit } from './fields.ts';
import { ListCursor } from './lists.ts';
import { quote } from './wording.ts';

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
  isAskew: boolean;
  miscounts: number;
}

function reportLeftovers(cursor: ListCursor, grammar: Grammar, next: Field, end: number): void {
  const { name } = cursor.source.release;
  const { rule } = cursor.ahead();
  const message =
    cursor.mode === 'layout' && rule
      ? `a field is missing or extra between here and the rule on line ${rule.line}, so ${name} misreads or ignores the file; ${grammar.headings}`
      : `${name} has read all that the counts announce, and ignores the rest from ${quote(next.text)} on; raise the count that is too low, or remove the rest`;
  cursor.report('error', next.line, message);
  if (!rule) return;
  // The lists that ended here did so because of this.
  cursor.findings = cursor.findings.filter((finding) => cursor.miscounts.get(finding) !== end);
}

/** False if fields are left over or missing. */
function readToEnd(cursor: ListCursor, grammar: Grammar): boolean {
  try {
    grammar.read(cursor);
  } catch (error) {
    if (!(error instanceof EndOfFile)) throw error;
    const line = cursor.source.fields.at(-1)?.line ?? 1;
    if (!error.isReported) cursor.reject(line, 'the file ends too early', grammar.headings);
    return false;
  }
  const end = cursor.position;
  cursor.skipRemarks();
  const next = cursor.peek();
  if (next) reportLeftovers(cursor, grammar, next, end);
  return !next;
}

function attempt(source: Source, grammar: Grammar, mode: Mode): Reading {
  const cursor = new ListCursor(source, mode);
  let isComplete = false;
  try {
    isComplete = readToEnd(cursor, grammar);
  } catch (error) {
    if (!(error instanceof TooManyErrors)) throw error;
  }
  const { findings, certain, isAskew, miscounts } = cursor;
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return { findings, errors, isComplete, certain, isAskew, miscounts: miscounts.size };
}

/** A heading of some length, and then rules that stand out from it. */
function hasUsualLayout({ fields, layout }: Source): boolean {
  const first = fields.findIndex((field) => layout.ruleStarts.has(field));
  return first >= 0 && fields.slice(0, first).filter(hasDigit).length >= 3;
}

export function readBest(source: Source, grammar: Grammar): Finding[] {
  const exact = attempt(source, grammar, 'exact');
  if (exact.errors === 0 && !exact.isAskew) return exact.findings;
  const byLayout = attempt(source, grammar, 'layout');
  if (exact.errors === 0) {
    // A wrong count can make other rules of the numbers by chance. Otherwise the lines are just unusual.
    const isChance =
      byLayout.isComplete && byLayout.errors > 0 && byLayout.errors === byLayout.miscounts;
    return isChance ? byLayout.findings : exact.findings;
  }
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
