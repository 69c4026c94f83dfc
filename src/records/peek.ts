// Reads as little of a stored record as a listing needs; layout.ts says how that can be.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { attempt } from '../base/files.ts';
import { decodeText } from '../base/user-file.ts';
import { LARGEST_RECORD } from './decode.ts';
import { closedHead, ENDING } from './layout.ts';

const OPENING_BYTES = 16;
const FIRST_READ_BYTES = 4096;
/** A command line can be about this long. */
const LONGEST_HEAD_BYTES = 4 * 1024 * 1024;

export interface Peek {
  /** The first line's fields, or all of them. */
  json?: unknown;
  /** Why the file is no record, where its first and last bytes show that. */
  flaw?: string;
}

function readAt(fd: number, position: number, bytes: number): Buffer {
  const buffer = Buffer.allocUnsafe(bytes);
  return buffer.subarray(0, readSync(fd, buffer, 0, bytes, position));
}

/** To the end of the first line at least, unless that is too far. */
function readStart(fd: number, size: number): Buffer {
  for (let bytes = FIRST_READ_BYTES; ; bytes *= 32) {
    const start = readAt(fd, 0, Math.min(bytes, size));
    if (start.includes('\n') || bytes >= Math.min(size, LONGEST_HEAD_BYTES)) return start;
  }
}

/** Without the zeros that UTF-16 has between the characters of JSON's syntax. */
function lastCharacters(fd: number, size: number): string {
  return readAt(fd, size - ENDING.length, ENDING.length)
    .toString()
    .replaceAll('\0', '');
}

function peekIntoLarge(fd: number, size: number, start: Buffer): Peek | undefined {
  const opening = decodeText(start.subarray(0, OPENING_BYTES));
  if (/^\s*[^\s{]/.test(opening)) return { flaw: 'it is no JSON object' };
  const head = closedHead(start.toString('utf8', 0, start.indexOf('\n')));
  const json: unknown = head && attempt(() => JSON.parse(head));
  const ending = lastCharacters(fd, size);
  if (!/[}\s]$/.test(ending)) return { json, flaw: 'it is cut off' };
  return json && ending === ENDING ? { json } : undefined;
}

function peekInto(fd: number): Peek | undefined {
  const status = fstatSync(fd);
  const { size } = status;
  if (!status.isFile() || size > LARGEST_RECORD) return undefined;
  const start = readStart(fd, size);
  if (start.length < size) return peekIntoLarge(fd, size, start);
  return { json: JSON.parse(start.toString()) };
}

/** Undefined where only a full reading can tell what the file is, or what is wrong with it. */
export function peek(path: string): Peek | undefined {
  const flags = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY;
  const fd = attempt(() => openSync(path, flags));
  if (fd === undefined) return undefined;
  const found = attempt(() => peekInto(fd));
  closeSync(fd);
  return found;
}
