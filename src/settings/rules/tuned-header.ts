// The optional first line of a tuned rules file, `rule-file-version-N`.
import type { Finding } from '../findings.ts';
import type { Field } from './fields.ts';
import { type Release, readsVersionHeader } from './release.ts';
import { DROPS_FILE, quote } from './wording.ts';

const NEWER = 'use Open MPI 4.1.8, 5.0.7 or later';

interface Header {
  /** The fields after it. */
  fields: Field[];
  hasFifthColumn: boolean;
  findings: Finding[];
}

export function isVersionHeader(word: string): boolean {
  return /^rules?[-_]file[-_]version/i.test(word);
}

function problemWith(
  { text, start }: Field,
  version: number,
  release: Release,
): string | undefined {
  const effect = /-[1-9]\d*$/.test(text)
    ? `takes ${text.slice(text.lastIndexOf('-')).slice(0, 12)} for the number of collectives and ${DROPS_FILE}`
    : 'misreads or ignores the file';
  if (!readsVersionHeader(release)) {
    const remedy =
      version > 1 ? 'remove this line and the fifth number of each rule' : 'remove this line';
    return `${release.name} knows no version header: it ${effect}; ${remedy}, or ${NEWER}`;
  }
  if (!/^rule-file-version-\d+$/.test(text)) {
    return `${release.name} does not know the header ${quote(text)}: it ${effect}; write 'rule-file-version-2'`;
  }
  if (start === 0) return undefined;
  return `the version header must be the file's very first bytes: here ${release.name} ${effect}; remove any byte-order mark, comment or space before it`;
}

export function readHeader(fields: Field[], release: Release): Header {
  const [first, ...rest] = fields;
  if (!first || !isVersionHeader(first.text))
    return { fields, hasFifthColumn: false, findings: [] };
  const written = /\d+/.exec(first.text)?.[0];
  const version = Number(written ?? 2);
  const { line } = first;
  const problem = problemWith(first, version, release);
  const findings: Finding[] = problem ? [{ severity: 'error', line, message: problem }] : [];
  if (!problem && version !== 1 && version !== 2) {
    const known = version > 1 ? 2 : 1;
    const message = `${release.name} reads ${quote(first.text)} as version ${known}; write 'rule-file-version-${known}'`;
    findings.push({ severity: 'warning', line, message });
  }
  return {
    fields: written === undefined ? rest.filter((field) => field.line !== line) : rest,
    hasFifthColumn: version > 1,
    findings,
  };
}

export function whyNoFifthColumn(release: Release): string {
  const remedy = readsVersionHeader(release)
    ? "make 'rule-file-version-2' the first line, or remove the fifth number of each rule"
    : `remove the fifth number of each rule, or ${NEWER} with the header 'rule-file-version-2'`;
  return `${release.name} takes a rule's fifth number (max_requests) for the start of what follows, and misreads or ignores the file; ${remedy}`;
}
