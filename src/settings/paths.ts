import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** A path as a person writes it: from `~/`, from the root, or from `folder`. */
export function fullPath(text: string, folder = '.'): string {
  return text.startsWith('~/') ? resolve(homedir(), text.slice(2)) : resolve(folder, text);
}
