import { chooseFrom } from '../base/choices.ts';
import { messageOf, Refusal } from '../base/errors.ts';
import { SETTINGS, type Setting, variableOf } from './registry.ts';
import type { SettingValue } from './value-types.ts';

export type Settings = Record<string, SettingValue>;

function parseAssignment(assignment: string): [string, string] {
  const equals = assignment.indexOf('=');
  if (equals < 0) throw new Refusal(`--set takes KEY=VALUE, not '${assignment}'`);
  const keys = SETTINGS.map(({ key }) => key);
  return [chooseFrom('setting', assignment.slice(0, equals), keys), assignment.slice(equals + 1)];
}

function parseFrom(source: string, setting: Setting, text: string): SettingValue {
  try {
    return setting.parse(text);
  } catch (error) {
    throw new Refusal(`${source}: ${messageOf(error)}`);
  }
}

/** Later wins: the default, the environment, `--set`. */
export function resolveSettings(assignments: readonly string[], env: NodeJS.ProcessEnv): Settings {
  const flags = new Map(assignments.map(parseAssignment));
  const resolveOne = (setting: Setting): SettingValue => {
    const variable = variableOf(setting.key);
    const flag = flags.get(setting.key);
    if (flag !== undefined) return parseFrom(`--set ${setting.key}`, setting, flag);
    return env[variable] ? parseFrom(variable, setting, env[variable]) : setting.default;
  };
  return Object.fromEntries(SETTINGS.map((setting) => [setting.key, resolveOne(setting)]));
}

/** The variables that the native library reads. */
export function settingsAsEnvironment(settings: Settings): Record<string, string> {
  return Object.fromEntries(
    SETTINGS.filter(({ isNative }) => isNative).map(({ key }) => [
      variableOf(key),
      String(settings[key]),
    ]),
  );
}

export function changedSettings(settings: Settings): [string, SettingValue][] {
  return Object.entries(settings).filter(
    ([key, value]) => SETTINGS.find((setting) => setting.key === key)?.default !== value,
  );
}
