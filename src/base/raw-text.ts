// Node replaces the bytes of arguments and variables that are not UTF-8, such as Latin-1 file names.
// These functions get them back from /proc, and carry each as a lone surrogate, as Python does.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { attempt } from './files.ts';

const REPLACEMENT = '\ufffd';
const SURROGATES = 0xdc00;

function decode(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(/[\u0080-\u00ff]/g, (byte) =>
    String.fromCharCode(SURROGATES + byte.charCodeAt(0)),
  );
}

function readList(path: string): string[] | undefined {
  return attempt(() => readFileSync(path, 'latin1').split('\0').slice(0, -1).map(decode));
}

export function rawArguments(): string[] {
  const args = process.argv.slice(2);
  const isDamaged = args.some((arg) => arg.includes(REPLACEMENT));
  return (isDamaged ? readList('/proc/self/cmdline')?.slice(-args.length) : undefined) ?? args;
}

/** The variables that process.env has wrong. */
export function rawVariables(): Record<string, string> {
  const damaged = Object.keys(process.env).filter((name) =>
    process.env[name]?.includes(REPLACEMENT),
  );
  const entries = damaged.length > 0 ? (readList('/proc/self/environ') ?? []) : [];
  return Object.fromEntries(
    entries.flatMap((entry) =>
      damaged
        .filter((name) => entry.startsWith(`${name}=`))
        .map((name) => [name, entry.slice(name.length + 1)]),
    ),
  );
}

/** Of one character of such text. */
export function bytesOf(character: string): Buffer {
  return /^[\udc80-\udcff]$/.test(character)
    ? Buffer.of(character.charCodeAt(0) - SURROGATES)
    : Buffer.from(character);
}
