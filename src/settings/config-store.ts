// Which file `config set` and `config unset` change, and how it is written.
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { errorCode, messageOf, Refusal } from '../base/errors.ts';
import { attempt } from '../base/files.ts';
import { replaceFile } from '../base/replace-file.ts';
import { decodeText } from '../base/user-file.ts';
import {
  CONFIG_NAME,
  describeIgnored,
  findConfigFiles,
  userConfigPath,
  warnOfIgnored,
} from './config-files.ts';
import { canonicalKey, namesFile, requireKey } from './key-names.ts';
import { type Change, changeConfig } from './toml/edit.ts';
import { scanLayout } from './toml/layout.ts';
import { LARGEST_CONFIG, readConfigBytes } from './toml/read.ts';
import { pairsFor } from './toml/splice.ts';

export type Scope = 'user' | 'project';

/** Whatever the umask, a new file must be one that is obeyed. */
const MODES = { user: 0o600, project: 0o644 };

export interface Target {
  path: string;
  scope: Scope;
}

export function fileToChange(scope: Scope): Target {
  const files = findConfigFiles();
  const path = scope === 'user' ? userConfigPath() : (files.project ?? resolve(CONFIG_NAME));
  const ignored = files.ignored.find((file) => file.path === path);
  if (ignored) throw new Refusal(`nothing was written: ${describeIgnored(ignored)}`);
  warnOfIgnored(files);
  return { path, scope };
}

function bytesOf(path: string): Buffer {
  return existsSync(path) ? readConfigBytes(path) : Buffer.alloc(0);
}

/** An unknown key can be removed too, if the file has it. */
export function keyToRemove(name: string, { path }: Target): string {
  const key = canonicalKey(name);
  const text = decodeText(bytesOf(path));
  const pairs = attempt(() => pairsFor(scanLayout(text), key)) ?? [];
  const isThere = pairs.some(({ holdsTable, table }) => !holdsTable && table.kind !== 'array');
  return isThere ? key : requireKey(name);
}

/** A path is typed from the working directory, and read from the file's folder. */
export function textToStore(key: string, text: string, { path, scope }: Target): string {
  if (!namesFile(key) || text === '' || isAbsolute(text) || text.startsWith('~/')) return text;
  return scope === 'user' ? resolve(text) : relative(dirname(path), text) || '.';
}

function write({ path, scope }: Target, bytes: Buffer): void {
  try {
    if (bytes.length > LARGEST_CONFIG) throw new Error('it would grow past the limit on its size');
    const exists = existsSync(path);
    // Renaming would replace even a read-only file.
    if (exists) accessSync(path, constants.W_OK);
    else mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, bytes, { mode: MODES[scope], isDurable: true });
  } catch (error) {
    const reason = errorCode(error) === 'EACCES' ? 'permission denied' : messageOf(error);
    const advice = scope === 'project' ? '; --user changes your own file instead' : '';
    throw new Refusal(`cannot write ${path}: ${reason}${advice}`);
  }
}

/** False if the file already was that way. */
export function applyChange(target: Target, change: Change): boolean {
  const before = bytesOf(target.path);
  const after = changeConfig(before, change, target.path);
  if (after.equals(before)) return false;
  write(target, after);
  return true;
}
