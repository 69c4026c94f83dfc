// Reads as little of a stored record as a listing needs; layout.ts says how that can be.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { attempt } from '../base/files.ts';
import { LARGEST_RECORD } from './decode.ts';
import { closedHead, ENDING } from './layout.ts';

const FIRST_READ_BYTES = 4096;
/** A command line can be about this long. */
const LONGEST_HEAD_BYTES = 4 * 1024 * 1024;

export interface Peek {
  /** The first line's fields, or all of them. */
  json: unknown;
  isCutOff: boolean;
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

function peekInto(fd: number): Peek | undefined {
  const status = fstatSync(fd);
  const { size } = status;
  if (!status.isFile() || size > LARGEST_RECORD) return undefined;
  const start = readStart(fd, size);
  const isAll = start.length === size;
  const whole: unknown = isAll ? attempt(() => JSON.parse(start.toString())) : undefined;
  if (whole !== undefined) return { json: whole, isCutOff: false };
  const head = closedHead(start.toString('utf8', 0, start.indexOf('\n')));
  if (head === undefined) return undefined;
  const ending = readAt(fd, size - ENDING.length, ENDING.length).toString();
  const isCutOff = !/[}\s]$/.test(ending);
  return isCutOff || (ending === ENDING && !isAll)
    ? { json: JSON.parse(head), isCutOff }
    : undefined;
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
