// The files that a check can write, and what each may replace.
import { basename } from 'node:path';
import { readHead, statOf } from '../../base/files.ts';
import type { CheckResult } from '../../measure/check/result.ts';
import { benchmarkJson } from './benchmark-json.ts';
import { causeOf, channelOf, placeOf, probe } from './destination.ts';
import { checkJunit } from './junit.ts';
import { checkMarkdown, SUMMARY_HEADING } from './markdown.ts';

export interface FileKind {
  flag: string;
  what: string;
  example: string;
  extension: RegExp;
  /** How an earlier file of this kind begins, and how other documents in its language do. */
  own: RegExp;
  foreign: RegExp;
  render(result: CheckResult): string;
}

const HEAD_BYTES = 512;

export const SUMMARY: FileKind = {
  flag: '--summary',
  what: 'summary',
  example: 'summary.md',
  extension: /\.(md|markdown)$/i,
  own: new RegExp(`^${SUMMARY_HEADING}: `),
  foreign: /^#+ |^===/m,
  render: checkMarkdown,
};

export const JUNIT: FileKind = {
  flag: '--junit',
  what: 'JUnit report',
  example: 'junit.xml',
  extension: /\.xml$/i,
  own: /^\s*(<\?xml[^>]*>\s*)?<testsuite/,
  foreign: /^\s*</,
  render: checkJunit,
};

export const BENCHMARK_JSON: FileKind = {
  flag: '--benchmark-json',
  what: 'list of benchmarks',
  example: 'benchmarks.json',
  extension: /\.json$/i,
  own: /^\s*\[\s*(\]\s*$|\{\s*"name":.*,\s*"unit":)/,
  foreign: /^\s*[[{]/,
  render: benchmarkJson,
};

/** By the real name, since a link called junit.xml may lead to a source. */
function isOfKind(path: string, { own, foreign, extension }: FileKind): boolean {
  const head = readHead(path, HEAD_BYTES);
  return own.test(head) || (extension.test(placeOf(path)) && !foreign.test(head));
}

/** Undefined if nothing speaks against writing there. */
export function objectionTo(path: string, kind: FileKind): string | undefined {
  const channel = channelOf(path);
  if (channel !== 'file' && channel !== 'stream') return undefined;
  const there = statOf(path);
  if (/(^|\/)\.{0,2}$/.test(path) || there?.isDirectory()) return 'it is a directory';
  if ([path, placeOf(path)].some((name) => basename(name) === 'hpcrun.toml'))
    return 'hpcrun.toml holds the jobs and settings';
  if (there && channel === 'file') {
    if (!there.isFile()) return 'it is neither a file nor a pipe';
    if (there.size > 0 && !isOfKind(path, kind))
      return `that would replace a file that is no ${kind.what}`;
  }
  try {
    probe(path);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}
