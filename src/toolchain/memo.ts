// Answers that stay true for as long as certain files are unchanged.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, readText } from '../base/files.ts';
import { replaceFile } from '../base/replace-file.ts';
import { VERSION } from '../base/version.ts';
import { cacheFolder, digest } from './cache.ts';

interface Memo {
  stamps: Record<string, string>;
  value: unknown;
}

/** The change time gives away an edit even if the size and modification time were put back. */
function stampOf(path: string): string {
  const status = attempt(() => statSync(path, { bigint: true }));
  return status ? `${status.size}:${status.mtimeNs}:${status.ctimeNs}` : 'missing';
}

export function stampsOf(paths: readonly string[]): Record<string, string> {
  return Object.fromEntries(paths.map((path) => [path, stampOf(path)]));
}

export function areCurrent(stamps: Record<string, string>): boolean {
  return Object.entries(stamps).every(([path, stamp]) => stampOf(path) === stamp);
}

function fileFor(question: string): string {
  return join(cacheFolder('memos'), `${digest(VERSION, question)}.json`);
}

export function recall(question: string): unknown {
  const file = fileFor(question);
  return attempt(() => {
    const memo: Memo = JSON.parse(readText(file));
    return areCurrent(memo.stamps) ? memo.value : undefined;
  });
}

export function remember(question: string, stamps: Record<string, string>, value: unknown): void {
  replaceFile(fileFor(question), JSON.stringify({ stamps, value }), { mode: 0o600 });
}
