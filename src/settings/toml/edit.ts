// Changes one key of an hpcrun.toml, and proves that nothing else changed.
import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import type { TomlTable, TomlValue } from 'smol-toml';
import { Refusal } from '../../base/errors.ts';
import { attempt } from '../../base/files.ts';
import { decodeText } from '../../base/user-file.ts';
import { enforceFindings, formatFinding } from '../findings.ts';
import { scanLayout } from './layout.ts';
import { isTable, keyAt, newerFormat, parseToml, syntaxFinding } from './read.ts';
import { pairsFor, withKey, withoutKey } from './splice.ts';

export interface Change {
  key: string;
  /** Undefined removes the key. */
  text: string | undefined;
}

interface Contents {
  /** What the document says about the key that changes. */
  own: string[];
  others: Map<string, TomlValue>;
}

/** One that gives every byte back, so that a comment in an old code page survives. */
function encodingOf(bytes: Buffer): BufferEncoding {
  if (bytes.toString('hex', 0, 2) === 'fffe') return 'utf16le';
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}

function literalOf(text: string): string {
  return /^(0|-?[1-9]\d{0,14}|true|false)$/.test(text) ? text : JSON.stringify(text);
}

function contentsOf(document: TomlTable, key: string): Contents {
  const contents: Contents = { own: [], others: new Map() };
  const visit = (value: TomlValue, path: string[]): void => {
    if (typeof value !== 'object' && keyAt(path) === key) contents.own.push(String(value));
    else if (isTable(value))
      for (const [name, inner] of Object.entries(value)) visit(inner, [...path, name]);
    else contents.others.set(JSON.stringify(path), value);
  };
  visit(document, []);
  return contents;
}

/** Where a text is not TOML, only a value without `=` or a line break surely ends where it seems to. */
function hasSimpleValues(text: string, key: string): boolean {
  return pairsFor(scanLayout(text), key).every(
    ({ valueStart, end }) => !/[=\n]/.test(text.slice(valueStart, end)),
  );
}

/** All that must stay. The text need only be TOML once the key is gone, so that a change can mend it. */
function documentToKeep(text: string, key: string, path: string): TomlTable {
  try {
    const isValid = attempt(() => parseToml(text)) !== undefined;
    const canMend = !isValid && hasSimpleValues(text, key);
    const mended = canMend ? attempt(() => parseToml(withoutKey(text, key))) : undefined;
    const document = mended ?? parseToml(text);
    const newer = newerFormat(document, scanLayout(text));
    if (newer) enforceFindings(path, [newer]);
    return document;
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(formatFinding(path, syntaxFinding(error)));
  }
}

/** A bad value may be an array or a table, whose parts go with it. */
function isPartOf(key: string, leaf: string): boolean {
  const path: string[] = JSON.parse(leaf);
  return path.some((_, depth) => keyAt(path.slice(0, depth + 1)) === key);
}

/** `path` is for messages. */
export function changeConfig(bytes: Buffer, { key, text }: Change, path: string): Buffer {
  const { others } = contentsOf(documentToKeep(decodeText(bytes), key, path), key);
  const kept = new Map([...others].filter(([leaf]) => !isPartOf(key, leaf)));
  const encoding = encodingOf(bytes);
  const before = bytes.toString(encoding);
  const after =
    text === undefined ? withoutKey(before, key) : withKey(before, key, literalOf(text));
  const changed = Buffer.from(after, encoding);
  const found = attempt(() => contentsOf(parseToml(decodeText(changed)), key));
  if (isDeepStrictEqual(found, { own: text === undefined ? [] : [text], others: kept }))
    return changed;
  throw new Refusal(
    `cannot change only ${key} in ${path}, so the file is as it was. \`hpcrun config check\` shows any errors in it; edit it by hand.`,
  );
}
