import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { ancestry, attempt } from './files.ts';

const DEFAULTS = {
  CACHE: '.cache',
  CONFIG: '.config',
  DATA: '.local/share',
  STATE: '.local/state',
};

/** hpcrun's folder of that kind, by the XDG Base Directory Specification. */
export function userFolder(kind: keyof typeof DEFAULTS): string {
  const configured = process.env[`XDG_${kind}_HOME`] ?? '';
  // A container may run as a user who has no home.
  const home = attempt(homedir) || '/nonexistent';
  return join(isAbsolute(configured) ? configured : join(home, DEFAULTS[kind]), 'hpcrun');
}

/** The same from the bundle and from src/. */
export function packageRoot(): string {
  return (
    ancestry(import.meta.dirname).find((folder) => existsSync(join(folder, 'package.json'))) ?? '/'
  );
}
