// Where the page may be written.
import { accessSync, constants, type Stats } from 'node:fs';
import { errorCode, messageOf, Refusal } from '../../base/errors.ts';
import { attempt, readHead, realPath, statOf } from '../../base/files.ts';
import { replaceFile } from '../../base/replace-file.ts';

const IS_DIRECTORY = 'it is a directory; name a file, such as report.html';
const REASONS: Record<string, string> = {
  ENOENT: 'its folder does not exist; make it, or name another with -o',
  ENOTDIR: 'a part of the path is no folder; name another with -o',
  ENAMETOOLONG: 'the name is too long; name another with -o',
  EACCES: 'permission denied; name another place with -o',
  EPERM: 'permission denied; name another place with -o',
  EROFS: 'the file system is read-only; name another place with -o',
  ENOSPC: 'the disk is full; make room, or name another place with -o',
  EDQUOT: 'the disk quota is used up; make room, or name another place with -o',
  EFBIG: 'it would pass the limit on the size of a file (ulimit -f)',
};

function refusal(path: string, reason: string): Refusal {
  return new Refusal(`cannot write the report to ${path}: ${reason}`);
}

/** By the real name, since a link called report.html may lead to a stored run. */
function isPage(path: string): boolean {
  return /\.html?$/i.test(realPath(path)) || /^<!doctype html/i.test(readHead(path, 16));
}

function whyKeep(path: string, there: Stats, inputs: readonly string[]): string | undefined {
  if (there.isDirectory()) return IS_DIRECTORY;
  if (!there.isFile()) return 'it is no ordinary file; `-o -` writes to stdout';
  if (inputs.map(statOf).some((input) => input?.ino === there.ino && input.dev === there.dev))
    return 'it is one of the inputs; name another file with -o';
  if (there.size > 0 && !isPage(path))
    return 'that would replace a file that is not HTML; name another with -o';
  return attempt(() => accessSync(path, constants.W_OK) ?? true) ? undefined : REASONS.EACCES;
}

/** Refuses to replace anything but an earlier page. */
export function checkDestination(path: string, inputs: readonly string[]): void {
  if (path === '') throw new Refusal('-o needs the name of a file, such as report.html');
  if (path.endsWith('/')) throw refusal(path, IS_DIRECTORY);
  const there = statOf(path);
  const reason = there && whyKeep(path, there, inputs);
  if (reason) throw refusal(path, reason);
}

export function writePage(path: string, page: string): void {
  try {
    replaceFile(path, page);
  } catch (error) {
    throw refusal(path, REASONS[String(errorCode(error))] ?? messageOf(error));
  }
}
