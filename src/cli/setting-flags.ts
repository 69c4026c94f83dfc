import type { Command } from 'commander';
import { SETTINGS } from '../settings/registry.ts';
import { resolveSettings, type Settings } from '../settings/resolve.ts';

export interface SettingFlags {
  set?: string[];
  agent?: string;
}

export function collect(value: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), value];
}

export function addSettingFlags(command: Command): Command {
  const settings = SETTINGS.map(({ key, accepts, help }) => `  ${key}: ${help}\n      ${accepts}`);
  return command
    .option('--set <key=value>', 'change a setting (see below); may be repeated', collect)
    .option('--agent <command>', 'in place of ssh; short for --set launch.agent=COMMAND')
    .addHelpText('after', `\nSettings:\n${settings.join('\n')}`);
}

/** `env` is the environment that the ranks will have. */
export function readSettingFlags(flags: SettingFlags, env: NodeJS.ProcessEnv): Settings {
  const agent = flags.agent === undefined ? [] : [`launch.agent=${flags.agent}`];
  return resolveSettings([...(flags.set ?? []), ...agent], env);
}
