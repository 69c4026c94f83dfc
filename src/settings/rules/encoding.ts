// Open MPI reads bytes, and ends a comment only at a line feed.
import { decodeText } from '../../base/user-file.ts';
import type { Finding } from '../findings.ts';
import type { Release } from './release.ts';

interface Decoded {
  /** Undefined if it is no text at all. */
  text: string | undefined;
  findings: Finding[];
}

function error(line: number, message: string): Finding[] {
  return [{ severity: 'error', line, message }];
}

/** `data` matches the pieces of a file that carry meaning. */
export function decodeRules(bytes: Buffer, data: RegExp, release: Release): Decoded {
  const raw = bytes.toString('utf8');
  const decoded = decodeText(bytes);
  const dataOf = (text: string): string | undefined =>
    text
      .replace(/#[^\n]*/g, '')
      .match(data)
      ?.join(' ');
  if (decoded.replace(/#[^\n]*/g, '').includes('\0')) {
    const message = `the file holds NUL bytes, as a binary or UTF-16 file does, and ${release.name} reads only plain text; save it as ASCII or UTF-8`;
    return { text: undefined, findings: error(1, message) };
  }
  if (/^(?:fffe|feff)$/.test(bytes.toString('hex', 0, 2))) {
    const message = `the file is UTF-16, and ${release.name} reads each character as a word of its own, 64 as 6 and 4; save it as ASCII or UTF-8`;
    return { text: decoded, findings: dataOf(raw) === dataOf(decoded) ? [] : error(1, message) };
  }
  if (!/\r(?!\n)/.test(raw) || dataOf(raw) === dataOf(decoded)) return { text: raw, findings: [] };
  const lines = raw.split(/(?<=\n|\r(?!\n))/);
  const line = 1 + lines.findIndex((text) => text.endsWith('\r') && text.includes('#'));
  const message = `this line ends in a bare carriage return, so ${release.name} takes the next lines as part of its comment; save the file with LF or CRLF line ends`;
  return { text: decoded, findings: error(line, message) };
}
