import { Refusal } from './errors.ts';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** `4K`, `4k`, `4KB`, `4KiB` and `4096` are the same. */
export function parseSize(text: string): number {
  const [, number, prefix] = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(?:i?b)?|b)?$/i.exec(text.trim()) ?? [];
  const bytes = Number(number) * 1024 ** (prefix ? 'kmgt'.indexOf(prefix.toLowerCase()) + 1 : 0);
  if (!Number.isSafeInteger(bytes)) {
    throw new Refusal(`'${text}' is not a whole number of bytes; write sizes like 8, 4K or 16M`);
  }
  return bytes;
}

const SECONDS_IN: Record<string, number> = { ms: 0.001, s: 1, m: 60, min: 60, h: 3600, d: 86_400 };
/** Node's timers count 31 bits of milliseconds. */
const LONGEST_DAYS = 24;

export function parseSeconds(text: string): number {
  const [, number, unit = 's'] =
    /^(\d+(?:\.\d+)?)\s*(ms|s|m|min|h|d)?$/.exec(text.trim().toLowerCase()) ?? [];
  const seconds = Number(number) * (SECONDS_IN[unit] ?? Number.NaN);
  if (!(seconds > 0 && seconds <= LONGEST_DAYS * 86_400)) {
    throw new Refusal(
      `'${text}' is not a time above 0 and up to ${LONGEST_DAYS}d; write times like 30s, 5m or 2h`,
    );
  }
  return seconds;
}

/** Three significant digits, never in exponent form. */
export function formatNumber(value: number): string {
  if (value === 0) return '0';
  const rounded = Number(value.toPrecision(3));
  return value.toFixed(Math.min(6, Math.max(0, 2 - Math.floor(Math.log10(Math.abs(rounded))))));
}

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const value = bytes / 1024 ** power;
  return `${Number.isInteger(value) ? value : formatNumber(value)} ${BYTE_UNITS[power]}`;
}

export function formatSeconds(seconds: number): string {
  if (seconds >= 1) return `${formatNumber(seconds)} s`;
  return seconds >= 1e-3
    ? `${formatNumber(seconds * 1e3)} ms`
    : `${formatNumber(seconds * 1e6)} µs`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

const LONGEST_SHOWN = 80;

/** For quoting users' text in a message. */
export function shortened(text: string): string {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
}

/** `a, b and c`; beyond four, the first three and how many more. */
export function listed(names: readonly string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return shown.length > 1
    ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`
    : (shown[0] ?? '');
}
