// Which hpcrun.toml files are obeyed. One can name a command to run, so it must be the user's to trust.
import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestry, attempt, realPath, statOf } from '../base/files.ts';
import { userFolder } from '../base/folders.ts';
import { notice } from '../base/terminal.ts';
import { UID } from '../base/user.ts';

export const CONFIG_NAME = 'hpcrun.toml';
const WRITABLE_BY_ANYONE = 0o002;

export interface ConfigFiles {
  /** Undefined where there is none to obey. */
  user: string | undefined;
  project: string | undefined;
  ignored: { path: string; reason: string }[];
}

export function userConfigPath(): string {
  return join(userFolder('CONFIG'), CONFIG_NAME);
}

function isOpenToAnyone(path: string): boolean {
  return ((statOf(path)?.mode ?? 0) & WRITABLE_BY_ANYONE) !== 0;
}

/** Whoever owns the working directory, such as a container's checkout, controls what runs there anyway. */
function trustedOwners(): unknown[] {
  return [UID, 0, isOpenToAnyone('.') ? UID : statOf('.')?.uid];
}

/** A link counts with its own owner and its target's: either could redirect it. */
function distrustOf(path: string, linkOwner: number, isAbove: boolean): string | undefined {
  if (isAbove && isOpenToAnyone(dirname(path)))
    return `anyone may write in ${dirname(path)}; move the file into your project`;
  const target = statOf(path);
  if (!target?.isFile()) return 'it is not a file, nor a link to one';
  const stranger = [linkOwner, target.uid].find((owner) => !trustedOwners().includes(owner));
  if (stranger !== undefined)
    return `it belongs to another user (uid ${stranger}); use a copy of your own`;
  return isOpenToAnyone(path) ? 'anyone may write it; chmod o-w mends that' : undefined;
}

/** The user's file, and the nearest one from `folder` upward. */
export function findConfigFiles(folder = attempt(() => process.cwd())): ConfigFiles {
  const ignored: ConfigFiles['ignored'] = [];
  const isObeyed = (path: string, isAbove: boolean): boolean => {
    const entry = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
    const reason = entry && distrustOf(path, entry.uid, isAbove);
    if (reason) ignored.push({ path, reason });
    return entry !== undefined && !reason;
  };
  const user = userConfigPath();
  const project = (folder === undefined ? [] : ancestry(folder))
    .map((candidate) => join(candidate, CONFIG_NAME))
    .find((path, level) => isObeyed(path, level > 0));
  const isProjectToo = project !== undefined && realPath(project) === realPath(user);
  return { user: !isProjectToo && isObeyed(user, false) ? user : undefined, project, ignored };
}

/** In order of precedence: later wins. */
export function obeyedFiles({ user, project }: ConfigFiles): string[] {
  return [user, project].filter((path) => path !== undefined);
}

export function describeIgnored({ path, reason }: ConfigFiles['ignored'][number]): string {
  return `${path} is not obeyed, because ${reason}`;
}

export function warnOfIgnored({ ignored }: ConfigFiles): void {
  for (const file of ignored) notice(describeIgnored(file));
}
