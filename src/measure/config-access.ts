// `config get`, `set` and `unset`.
import { Refusal } from '../base/errors.ts';
import { attempt, realPath } from '../base/files.ts';
import { notice } from '../base/terminal.ts';
import { type Assignment, describeOrigin, parseValue, valueOf } from '../settings/assignment.ts';
import { findConfigFiles, obeyedFiles } from '../settings/config-files.ts';
import {
  applyChange,
  fileToChange,
  keyToRemove,
  type Scope,
  textToStore,
} from '../settings/config-store.ts';
import { environmentAssignments } from '../settings/environment.ts';
import { requireKey } from '../settings/key-names.ts';
import { findSetting } from '../settings/registry.ts';
import { assignmentsIn, gatherAssignments } from '../settings/resolve.ts';
import { readConfig } from '../settings/toml/read.ts';
import { judgeAlone, openMpiValue } from './config-check-judge.ts';
import type { ChosenMpi } from './config-check-mpi.ts';

/** Does not stop at a broken file, which may be the one being mended. */
function winnerOf(key: string): Assignment | undefined {
  const fromFiles = obeyedFiles(findConfigFiles()).flatMap((path) =>
    assignmentsIn(path, attempt(() => readConfig(path).entries) ?? []),
  );
  return [...fromFiles, ...environmentAssignments(process.env)].findLast(
    (assignment) => assignment.key === key,
  );
}

export async function valueInForce(name: string, chosen: ChosenMpi): Promise<string> {
  const key = requireKey(name);
  const winner = gatherAssignments([], process.env).findLast((other) => other.key === key);
  return String(
    winner ? valueOf(winner) : (findSetting(key)?.default ?? (await openMpiValue(key, chosen))),
  );
}

export async function changeSetting(
  name: string,
  typed: string,
  scope: Scope,
  chosen: ChosenMpi,
): Promise<void> {
  const key = requireKey(name);
  const verdicts = await judgeAlone(key, typed, chosen);
  const errors = verdicts.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new Refusal(errors.map(({ message }) => message).join('\n'));
  for (const { message } of verdicts) notice(message);

  const target = fileToChange(scope);
  const value = parseValue(key, typed);
  // A time keeps its unit.
  const text = textToStore(key, typeof value === 'string' ? value : typed.trim(), target);
  applyChange(target, { key, text });
  notice(`${key} = ${text} in ${target.path}`);
  const origin = winnerOf(key)?.origin;
  if (origin && !(origin.source === 'file' && realPath(origin.path) === realPath(target.path)))
    notice(`${describeOrigin(origin)} overrides it here`);
}

export function removeSetting(name: string, scope: Scope): void {
  const target = fileToChange(scope);
  const key = keyToRemove(name, target);
  const wasSet = applyChange(target, { key, text: undefined });
  notice(wasSet ? `removed ${key} from ${target.path}` : `${key} is not set in ${target.path}`);
  const origin = winnerOf(key)?.origin;
  if (origin) notice(`${describeOrigin(origin)} still sets it`);
}
