// The page of a GitHub Actions run shows what its steps append to $GITHUB_STEP_SUMMARY.
import { appendFileSync } from 'node:fs';
import { statOf } from '../../base/files.ts';
import type { CheckResult } from '../../measure/check/result.ts';
import { checkMarkdown } from './markdown.ts';

/** Of one step's file. Beyond it, GitHub shows none of the file. */
const MOST_BYTES = 1024 * 1024;
/** What is there may lack its last newline, and a heading must begin a block. */
const GAP = '\n\n';

export function stepSummaryPath(): string | undefined {
  return process.env.GITHUB_STEP_SUMMARY || undefined;
}

export function appendStepSummary(path: string, result: CheckResult): void {
  const used = statOf(path)?.size ?? 0;
  const gap = used > 0 ? GAP : '';
  const room = MOST_BYTES - used - gap.length;
  const summary = checkMarkdown(result, room);
  if (Buffer.byteLength(summary) > room) throw new Error("it is at GitHub's limit of 1 MiB");
  appendFileSync(path, gap + summary);
}
