// The build cache. An entry is built in a scratch folder and renamed into place, so readers see all
// of it or none, with no lock to go stale on NFS. Racing builders each build, and the first one wins.
import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  accessSync,
  constants,
} from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { messageOf, Refusal } from '../base/errors.ts';
import { ancestry, attempt, readText, statOf } from '../base/files.ts';
import { userFolder } from '../base/folders.ts';
import { replaceFile } from '../base/replace-file.ts';
import { notice } from '../base/terminal.ts';
import { UID } from '../base/user.ts';

const SCRATCH_PREFIX = '.building-';
const ABANDONED_AFTER_MS = 24 * 3600 * 1000;
const STICKY = 0o1000;

export function digest(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex').slice(0, 24);
}

/** Many systems give each user a group of the same name with nobody else in it. */
function isOwnGroup(gid: number): boolean {
  const name = attempt(() => userInfo().username);
  return readText('/etc/group')
    .split('\n')
    .some((line) => line.startsWith(`${name}:`) && line.endsWith(`:${gid}:`));
}

/** Whoever can write an ancestor can put another folder in the cache's place. */
function requireSafeAncestors(path: string): void {
  // In a user namespace the administrator's folders show another id than 0.
  const trusted = [UID, 0, statSync('/').uid];
  for (const folder of ancestry(dirname(path))) {
    const { mode, uid: owner, gid } = statSync(folder);
    if (!trusted.includes(owner)) throw new Error(`${folder} belongs to another user`);
    if (mode & STICKY) continue;
    if (mode & constants.S_IWOTH) throw new Error(`anyone may write to ${folder}`);
    if (mode & constants.S_IWGRP && gid !== 0 && !isOwnGroup(gid))
      throw new Error(`a group may write to ${folder}`);
  }
}

/** The cache holds code that jobs load, so it lives in a folder that only its user can enter. */
function privateFolder(parent: string, name: string): string {
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = join(realpathSync.native(parent), name);
  requireSafeAncestors(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const status = lstatSync(folder);
  if (!status.isDirectory() || status.uid !== UID)
    throw new Error(`${folder} belongs to another user or is a link`);
  if (status.mode & 0o022) throw new Error(`other users may write to ${folder}; remove it`);
  accessSync(folder, constants.W_OK);
  return folder;
}

function openRoot(): string {
  const configured = process.env.HPCR_CACHE_DIR;
  try {
    return privateFolder(configured ? resolve(configured) : userFolder('CACHE'), `user-${UID}`);
  } catch (error) {
    const problem = `cannot use the build cache: ${messageOf(error)}`;
    const spare = configured
      ? undefined
      : attempt(() => privateFolder(tmpdir(), `hpcrun-cache-${UID}`));
    if (!spare) throw new Refusal(`${problem}. Set HPCR_CACHE_DIR to a folder of your own.`);
    notice(`${problem}. Using ${spare}.`);
    return spare;
  }
}

let root: string | undefined;

export function cacheFolder(section: string): string {
  root ??= openRoot();
  const folder = join(root, section);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

function remove(path: string): void {
  attempt(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
}

/** Removes what has lain untouched for a day, so not what a job is just starting from. */
export function sweep(folder: string, isObsolete: (name: string) => boolean): void {
  for (const name of readdirSync(folder).filter(isObsolete)) {
    const path = join(folder, name);
    if (Date.now() - (statOf(path)?.mtimeMs ?? Date.now()) > ABANDONED_AFTER_MS) remove(path);
  }
}

export async function withScratch<Result>(
  folder: string,
  work: (scratch: string) => Promise<Result>,
): Promise<Result> {
  sweep(folder, (name) => name.startsWith(SCRATCH_PREFIX));
  const scratch = mkdtempSync(join(folder, SCRATCH_PREFIX));
  try {
    return await work(scratch);
  } finally {
    remove(scratch);
  }
}

/** Scratch cleaners delete single files, and a crash can leave empty ones. */
export function isComplete(entry: string, files: readonly string[]): boolean {
  return files.every((file) => (statOf(join(entry, file))?.size ?? 0) > 0);
}

export function publish(scratch: string, entry: string, files: readonly string[]): void {
  try {
    renameSync(scratch, entry);
  } catch (error) {
    if (!existsSync(entry)) throw error;
    if (isComplete(entry, files)) return;
    // File by file, since another process may be mending or using the entry too.
    for (const file of files) renameSync(join(scratch, file), join(entry, file));
  }
}

/** A file with that text, which stays for as long as the cache does. A script is executable. */
export function cachedFile(kind: string, text: string): string {
  const path = join(cacheFolder('files'), `${kind}-${digest(text)}`);
  if (readText(path) !== text)
    replaceFile(path, text, { mode: text.startsWith('#!') ? 0o700 : 0o600 });
  return path;
}
