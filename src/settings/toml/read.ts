// The settings that an hpcrun.toml makes.
import { dirname } from 'node:path';
import { parse, TomlError, type TomlTable, type TomlValue } from 'smol-toml';
import { messageOf, Refusal } from '../../base/errors.ts';
import { shortened } from '../../base/units.ts';
import { decodeText, readUserBytes } from '../../base/user-file.ts';
import type { Finding } from '../findings.ts';
import { canonicalKey, isKey, namesFile, requireKey } from '../key-names.ts';
import { fullPath } from '../paths.ts';
import { findSetting } from '../registry.ts';
import { KeyTooLong, type Layout, type Pair, scanLayout, type Table } from './layout.ts';

const FORMAT = 1;
export const LARGEST_CONFIG = 256 * 1024;
const DEEPEST_VALUE = 16;
const MOST_SETTINGS = 1000;

export interface FileEntry {
  key: string;
  /** Not yet checked against the key's type. */
  text: string;
  line: number;
}

export interface Config {
  entries: FileEntry[];
  findings: Finding[];
}

export function readConfigBytes(path: string): Buffer {
  return readUserBytes(path, 'settings file', LARGEST_CONFIG);
}

export function parseToml(text: string): TomlTable {
  return parse(text, { integersAsBigInt: 'asNeeded', maxDepth: DEEPEST_VALUE });
}

export function isTable(value: TomlValue | undefined): value is TomlTable {
  return typeof value === 'object' && Object.getPrototypeOf(value) === null;
}

/** The key that a pair sets, known or not. */
export function keyAt(path: readonly string[]): string {
  return canonicalKey(path.join('.'));
}

const ADVICE: [RegExp, string][] = [
  [/^invalid value|numeric|leading zero/, 'put text in quotes, as in simd = "auto"'],
  [/escape/, "put text with backslashes in single quotes, as in metric = 'time: (\\S+)'"],
  [/nested/, `the limit is ${DEEPEST_VALUE} levels`],
  [/redefine/, 'remove one of the two'],
  [/\bkey\b/, 'write one KEY = VALUE or [TABLE] a line'],
];

export function syntaxFinding(error: unknown): Finding {
  if (error instanceof KeyTooLong)
    return { severity: 'error', line: error.line, message: error.message };
  if (!(error instanceof TomlError)) throw error;
  const reason = /^Invalid TOML document: ([^\n.]*)/.exec(error.message)?.[1] ?? '';
  const isPasted = new RegExp(`^ *${error.line}:[^#\n]*[\u00a0‘’“”]`, 'm').test(error.codeblock);
  const advice = isPasted
    ? 'the line has a no-break space or a curly quote, as pasted text often does; retype it'
    : (ADVICE.find(([pattern]) => pattern.test(reason))?.[1] ?? 'mend the line');
  const message = `not valid TOML at column ${error.column}: ${reason}; ${advice}`;
  return { severity: 'error', line: error.line, message };
}

/** A newer file may mean anything, so nothing else in it is read or changed. */
export function newerFormat(document: TomlTable, { pairs }: Layout): Finding | undefined {
  const pair = pairs.find(({ path }) => keyAt(path) === 'format');
  const format = pair && valueAt(document, pair.path);
  if (!pair || typeof format !== 'number' || !Number.isInteger(format) || format <= FORMAT)
    return undefined;
  const message = `the file has format ${format}, but this hpcrun reads format ${FORMAT}; upgrade hpcrun`;
  return { severity: 'error', line: pair.line, message };
}

function valueAt(document: TomlTable, path: readonly string[]): TomlValue | undefined {
  return path.reduce<TomlValue | undefined>(
    (table, name) => (isTable(table) ? table[name] : undefined),
    document,
  );
}

/** Lines added at the end of a file fall into its last table. */
function refuseMisplaced({ path, table }: Pair): void {
  const whole = keyAt(path);
  const own = keyAt(path.slice(table.path.length));
  if (!findSetting(whole) && (findSetting(own) || (isKey(own) && !isKey(whole))))
    throw new Refusal(
      `${own} is under [${shortened(table.path.join('.'))}] here; move the line above the first table`,
    );
}

function entryOf(pair: Pair, value: TomlValue, file: string): FileEntry {
  refuseMisplaced(pair);
  const { path, line } = pair;
  const key = requireKey(path.join('.'));
  if (typeof value === 'object')
    throw new Refusal(`${key} takes a number, true, false or one text in quotes, such as "a,b"`);
  const text = String(value);
  return { key, text: namesFile(key) && text ? fullPath(text, dirname(file)) : text, line };
}

/** Whatever is wrong there is for the reader of jobs to say, and stops no launch. */
function isOfJobs({ path }: Pair | Table): boolean {
  return /^jobs?$/i.test(path[0] ?? '');
}

function settingsInJobs({ pairs }: Layout): Finding[] {
  return pairs
    .filter((pair) => isOfJobs(pair) && isKey(keyAt(pair.path.slice(1))))
    .map(({ path, line }) => ({
      severity: 'warning',
      line,
      message: `${keyAt(path.slice(1))} has no effect inside a [[job]]; move it above the first table`,
    }));
}

function strayArrays({ tables }: Layout): Finding[] {
  return tables
    .filter((table) => table.kind === 'array' && !isOfJobs(table))
    .map(({ path, line }) => ({
      severity: 'error',
      line,
      message: `only [[job]] has double brackets; a table of settings is written [${path.join('.')}]`,
    }));
}

function readPairs(document: TomlTable, layout: Layout, file: string): Config {
  const entries = new Map<string, FileEntry>();
  const findings = [...strayArrays(layout), ...settingsInJobs(layout)];
  for (const pair of layout.pairs) {
    const value = valueAt(document, pair.path);
    const name = keyAt(pair.path);
    if (value === undefined || isOfJobs(pair) || (pair.holdsTable && !isKey(name))) continue;
    if (entries.size + findings.length >= MOST_SETTINGS) {
      const message = `reading stops here: a file may have ${MOST_SETTINGS} settings at most`;
      findings.push({ severity: 'error', line: pair.line, message });
      break;
    }
    try {
      if (name === 'format' && (value === FORMAT || value === `${FORMAT}`)) continue;
      if (name === 'format') throw new Refusal(`write format = ${FORMAT}, or leave it out`);
      const entry = entryOf(pair, value, file);
      const earlier = entries.get(entry.key);
      if (earlier) throw new Refusal(`${name} is also set on line ${earlier.line}; remove one`);
      entries.set(entry.key, entry);
    } catch (error) {
      findings.push({ severity: 'error', line: pair.line, message: messageOf(error) });
    }
  }
  return { entries: [...entries.values()], findings: findings.toSorted((a, b) => a.line - b.line) };
}

/** Relative paths in `text` start from the folder of `file`. */
export function parseConfig(text: string, file: string): Config {
  try {
    const document = parseToml(text);
    const layout = scanLayout(text);
    const newer = newerFormat(document, layout);
    return newer ? { entries: [], findings: [newer] } : readPairs(document, layout, file);
  } catch (error) {
    return { entries: [], findings: [syntaxFinding(error)] };
  }
}

export function readConfig(path: string): Config {
  return parseConfig(decodeText(readConfigBytes(path)), path);
}
