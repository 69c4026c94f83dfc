import { accessSync, constants, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** For probes, where every kind of failure means "not there". */
export function attempt<Value>(probe: () => Value): Value | undefined {
  try {
    return probe();
  } catch {
    return undefined;
  }
}

export function statOf(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

export function realPath(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** Empty if the file cannot be read. */
export function readText(path: string): string {
  return attempt(() => readFileSync(path, 'utf8')) ?? '';
}

export function isExecutable(path: string): boolean {
  return (
    statOf(path)?.isFile() === true &&
    attempt(() => accessSync(path, constants.X_OK) ?? true) === true
  );
}

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter(Boolean);
}

/** As a shell finds it: a name with a slash is a path. */
export function findCommand(
  name: string,
  folders: readonly string[] = pathFolders(),
): string | undefined {
  const candidates = name.includes('/')
    ? [resolve(name)]
    : folders.map((folder) => resolve(folder, name));
  return candidates.find(isExecutable);
}
