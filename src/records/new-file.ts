import { closeSync, lstatSync, openSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import { errorCode } from '../base/errors.ts';
import { attempt } from '../base/files.ts';

function claim(path: string): number | undefined {
  try {
    return openSync(path, 'wx');
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return undefined;
    throw error;
  }
}

function writeAndClose(fd: number, text: string): void {
  try {
    writeFileSync(fd, text);
  } finally {
    closeSync(fd);
  }
}

/**
 * Makes the file appear whole; false if the name is taken. Only the maker of the one temporary file
 * renames to `path`, so no writer can come between the look and the rename, and no hard link is needed.
 */
export function writeNewFile(path: string, text: string): boolean {
  const temporary = `${path}.tmp`;
  const fd = claim(temporary);
  if (fd === undefined) return false;
  let isWritten = false;
  try {
    writeAndClose(fd, text);
    if (lstatSync(path, { throwIfNoEntry: false })) return false;
    renameSync(temporary, path);
    isWritten = true;
    return true;
  } finally {
    if (!isWritten) attempt(() => unlinkSync(temporary));
  }
}
