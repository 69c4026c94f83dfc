// Which keys exist: the registry's, and one for each of Open MPI's parameters.
import { unknownChoice } from '../base/choices.ts';
import { Refusal } from '../base/errors.ts';
import { shortened } from '../base/units.ts';
import { keyOf, parameterOf } from './mca/keys.ts';
import { findSetting, SETTINGS } from './registry.ts';

/** Whether Open MPI has that parameter is for the chosen installation to say. */
const PARAMETER_KEY = /^(han|mca)\.\w{1,150}$/;

/** All of a key, but for the name of a network interface at its end. */
const CASE_BLIND = /^mca\.btl_tcp_(bandwidth|latency)_|^.*/is;

/** In lower case, with `mca.coll_han_x` as `han.x`. */
export function canonicalKey(text: string): string {
  const key = text.trim().replace(CASE_BLIND, (start) => start.toLowerCase());
  const parameter = PARAMETER_KEY.test(key) ? parameterOf(key) : undefined;
  return parameter === undefined ? key : keyOf(parameter);
}

export function isKey(key: string): boolean {
  return findSetting(key) !== undefined || PARAMETER_KEY.test(key);
}

export function namesFile(key: string): boolean {
  return PARAMETER_KEY.test(key) && key.endsWith('_filename');
}

/** For slips that are more than a letter or two: a missing table, or `_` for `.`. */
function likelyKey(key: string): string | undefined {
  const flat = key.replace(/[.-]/g, '_');
  const own = SETTINGS.find((setting) =>
    `_${setting.key.replaceAll('.', '_')}`.endsWith(`_${flat}`),
  );
  if (own) return own.key;
  const meant = canonicalKey(flat.replace(/^(han|mca)_/, '$1.').replace(/^coll_han_/, 'han.'));
  return isKey(meant) ? meant : undefined;
}

export function requireKey(text: string): string {
  const key = canonicalKey(text);
  if (isKey(key)) return key;
  const shown = shortened(text);
  const likely = likelyKey(key);
  if (likely) throw new Refusal(`unknown setting '${shown}'. Did you mean '${likely}'?`);
  const keys = SETTINGS.map((setting) => setting.key);
  throw unknownChoice('setting', shown, [...keys, 'han.priority', 'han.NAME', 'mca.NAME']);
}
