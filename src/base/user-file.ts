// Reading a text file that a user named, however it was saved.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { errorCode, messageOf, Refusal } from './errors.ts';
import { formatBytes } from './units.ts';

const CHUNK_BYTES = 256 * 1024;
const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a directory',
  EACCES: 'permission denied',
};

/** Counts while reading, because a pipe, as from `<(...)`, has no size. */
function readUpTo(fd: number, mostBytes: number): Buffer | undefined {
  if (fstatSync(fd).size > mostBytes) return undefined;
  const chunks: Buffer[] = [];
  for (let total = 0; total <= mostBytes; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readSync(fd, chunk);
    if (length === 0) return Buffer.concat(chunks);
    chunks.push(chunk.subarray(0, length));
    total += length;
  }
  return undefined;
}

/** `what` names the kind of file in errors, such as "hostfile". */
export function readUserBytes(path: string, what: string, mostBytes: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NOCTTY);
    const bytes = readUpTo(fd, mostBytes);
    if (!bytes) throw new Error(`it is larger than the limit of ${formatBytes(mostBytes)}`);
    return bytes;
  } catch (error) {
    const reason = REASONS[String(errorCode(error))] ?? messageOf(error);
    throw new Refusal(`cannot read the ${what} ${path}: ${reason}`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** UTF-8, or UTF-16 as PowerShell writes it. The byte-order mark goes, and every line ends in LF. */
export function decodeText(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

export function readUserText(path: string, what: string, mostBytes: number): string {
  return decodeText(readUserBytes(path, what, mostBytes));
}
