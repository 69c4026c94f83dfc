import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from './files.ts';

const DEFAULTS = { CACHE: '.cache', DATA: '.local/share', STATE: '.local/state' };

/** hpcrun's folder of that kind, by the XDG Base Directory Specification. */
export function userFolder(kind: keyof typeof DEFAULTS): string {
  const configured = process.env[`XDG_${kind}_HOME`] ?? '';
  // A container may run as a user who has no home.
  const home = attempt(homedir) || '/nonexistent';
  return join(isAbsolute(configured) ? configured : join(home, DEFAULTS[kind]), 'hpcrun');
}

/** The same from dist/ and from src/. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (folder !== '/' && !existsSync(join(folder, 'package.json'))) folder = dirname(folder);
  return folder;
}
