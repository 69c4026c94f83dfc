// Hostfiles in Open MPI's dialect (`host slots=2`) and in MPICH's (`host:2`).
import { unknownChoice } from '../base/choices.ts';
import { Refusal } from '../base/errors.ts';
import { shortened } from '../base/units.ts';
import type { Finding } from './findings.ts';
import { type HostEntry, HostList, parseCount, parseHost } from './host-entry.ts';

export const LARGEST_HOSTFILE = 16 * 1024 * 1024;
const MOST_FINDINGS = 1000;
const HIGHEST_PORT = 65_535;

const SLOT_KEYS = ['slots', 'cpu', 'count'];
const MAX_SLOT_KEYS = SLOT_KEYS.flatMap((key) => [`max_${key}`, `${key}_max`]);
const USER_KEYS = ['username', 'user_name', 'user'];
/** Keys that the launchers know and hpcrun does not pass on, with what to use instead. */
const UNUSED_KEYS = new Map([
  ['ifhn', 'choose the network with the setting launch.interfaces'],
  ...['binding', 'slot', 'cpu_set'].map((key) => [key, 'bind ranks with --bind'] as const),
  ...['boards', 'sockets', 'sockets_per_board', 'cores', 'cores_per_socket'].map(
    (key) => [key, 'give the number of ranks as slots=N'] as const,
  ),
]);

/** Keeps the line breaks, so that lines keep their numbers. */
function stripComments(text: string, onUnclosed: (offset: number) => void): string {
  if (!text.includes('/*')) return text.replace(/(?:#|\/\/).*/g, '');
  return text.replace(/(?:#|\/\/).*|\/\*[^]*?(?:\*\/|$)/g, (comment: string, offset: number) => {
    if (!comment.startsWith('/*')) return '';
    if (!comment.slice(2).endsWith('*/')) onUnclosed(offset);
    return ` ${comment.replace(/[^\n]+/g, '')}`;
  });
}

/** Spaces around `=` and `:` do not part words. */
function wordsOf(line: string): string[] {
  const words = line.split(/\s+/);
  return /\s[=:]|[=:]\s/.test(line)
    ? words
        .join(' ')
        .replace(/ ?([=:]) ?/g, '$1')
        .split(' ')
    : words;
}

function applyOption(entry: HostEntry, option: string, warn: (message: string) => void): void {
  const equals = option.indexOf('=');
  if (equals < 0) {
    const remedy = /^\d+$/.test(option) ? `write slots=${option}` : 'write one host on each line';
    throw new Refusal(`'${shortened(option)}' is no KEY=VALUE; ${remedy}`);
  }
  const key = option.slice(0, equals).toLowerCase().replaceAll('-', '_');
  const written = option.slice(equals + 1);
  const value = written.startsWith('"') ? written.replace(/^"(.*)"$/, '$1') : written;
  if (SLOT_KEYS.includes(key)) {
    if (entry.slots !== undefined) throw new Refusal(`${entry.name} has two numbers of slots`);
    entry.slots = parseCount(key, value);
  } else if (MAX_SLOT_KEYS.includes(key)) {
    entry.maxSlots = parseCount(key, value);
  } else if (USER_KEYS.includes(key)) {
    entry.user = parseHost(`${value}@${entry.name}`).user;
  } else if (key === 'port') {
    entry.port = parseCount(key, value, 1, HIGHEST_PORT);
  } else if (UNUSED_KEYS.has(key)) {
    warn(`${key} has no effect under hpcrun; ${UNUSED_KEYS.get(key)}`);
  } else {
    throw unknownChoice('key', shortened(key), ['slots', 'max_slots', 'username', 'port']);
  }
}

function parseLine(words: readonly string[], warn: (message: string) => void): HostEntry {
  const [host = '', ...options] = words;
  if (host.toLowerCase() === 'rank' && /^\d+=/.test(options[0] ?? ''))
    throw new Refusal('this is a line of a rankfile; write HOST slots=N, and bind with --bind');
  const entry = parseHost(host);
  for (const option of options) applyOption(entry, option, warn);
  if ((entry.slots ?? 0) > (entry.maxSlots ?? Infinity))
    throw new Refusal(`slots=${entry.slots} is more than max_slots=${entry.maxSlots}`);
  return entry;
}

export function parseHostfile(text: string): { hosts: HostEntry[]; findings: Finding[] } {
  const hosts = new HostList();
  const findings: Finding[] = [];
  const warned = new Set<string>();
  let line = 0;
  const warn = (message: string): void => {
    if (!warned.has(message)) findings.push({ severity: 'warning', line, message });
    warned.add(message);
  };
  const fail = (at: number, message: string): void =>
    void findings.push({ severity: 'error', line: at, message });

  const bare = stripComments(text, (offset) =>
    fail(text.slice(0, offset).split('\n').length, 'this /* comment is never closed'),
  );
  for (const content of bare.split('\n')) {
    line++;
    const tidy = content.trim();
    if (!tidy) continue;
    const words = wordsOf(tidy);
    try {
      if (words.length === 1 && tidy.startsWith('^')) hosts.exclude(parseHost(tidy.slice(1)).name);
      else if (!hosts.add(parseLine(words, warn)))
        warn(
          'a host comes again after others; its slots are added up and filled together, unless you pass --placement cyclic',
        );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fail(line, error.message);
    }
    if (findings.length >= MOST_FINDINGS) {
      fail(line, `giving up after ${MOST_FINDINGS} problems`);
      break;
    }
  }
  const entries = hosts.entries();
  if (entries.length === 0 && !findings.some(({ severity }) => severity === 'error'))
    fail(1, 'the file names no host with a slot; write one on each line, such as node1 slots=4');
  return { hosts: entries, findings: findings.toSorted((a, b) => a.line - b.line) };
}
