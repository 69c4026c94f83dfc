// What a reader has to say about a user's file.
import { Refusal } from '../base/errors.ts';
import { notice } from '../base/terminal.ts';

export interface Finding {
  /** An error is dropped, misread or fatal; a warning is read as written but may surprise. */
  severity: 'error' | 'warning';
  /** From 1. */
  line: number;
  message: string;
}

const MOST_SHOWN = 10;

export function formatFinding(path: string, { line, severity, message }: Finding): string {
  return `${path}:${line}: ${severity}: ${message}`;
}

function summarise(path: string, findings: readonly Finding[]): string {
  const rest = findings.length - MOST_SHOWN;
  return [
    ...findings.slice(0, MOST_SHOWN).map((finding) => formatFinding(path, finding)),
    ...(rest > 0 ? [`and ${rest} more; see \`hpcrun config check ${path}\``] : []),
  ].join('\n');
}

/** Before a launch: errors refuse it, and warnings are shown. */
export function enforceFindings(path: string, findings: readonly Finding[]): void {
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new Refusal(summarise(path, errors));
  if (findings.length > 0) notice(summarise(path, findings));
}
