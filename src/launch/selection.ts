// hpcrun's own selection of algorithms, for one launch.
import { messageOf, Refusal } from '../base/errors.ts';
import { notice } from '../base/terminal.ts';
import { describeOrigin } from '../settings/assignment.ts';
import { enforceFindings } from '../settings/findings.ts';
import { isError } from '../settings/mca/problem.ts';
import { originOf, type Settings, settingsAsEnvironment } from '../settings/resolve.ts';
import { judgeSelection } from '../settings/selection/judge.ts';
import { readCollRules } from '../settings/selection/read.ts';
import { encodeRules, type RulesFile } from '../settings/selection/rule.ts';
import type { Variables } from './adjustments.ts';
import type { JobOptions } from './job.ts';

function withOrigin(settings: Settings, key: string, message: string): string {
  return `${describeOrigin(originOf(settings, key))}: ${message}`;
}

function readNamedFile(settings: Settings): ReturnType<typeof readCollRules> {
  try {
    return readCollRules(String(settings['coll.rules']));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(withOrigin(settings, 'coll.rules', messageOf(error)));
  }
}

/** Refuses a broken file. */
export function loadRules(settings: Settings): RulesFile | undefined {
  if (!settings['coll.rules']) return undefined;
  const { path, rules, findings } = readNamedFile(settings);
  enforceFindings(path, findings);
  return { path, rules };
}

/** Refuses every contradiction at once, and says what will have no effect. */
export function checkSelection(
  { settings, rulesFile, plain }: JobOptions,
  ranksPerHost: readonly number[] | undefined,
): void {
  const remarks = judgeSelection({ settings, rules: rulesFile?.rules ?? [], plain, ranksPerHost });
  const errors = remarks.filter(isError);
  const lines = (errors.length > 0 ? errors : remarks).map(({ key, message }) =>
    withOrigin(settings, key, message),
  );
  if (errors.length > 0) throw new Refusal(lines.join('\n'));
  for (const line of lines) notice(line);
}

/**
 * All that the library reads of the settings. The rules travel whole, because hosts may share no
 * file system, and are set even if there are none, so that no inherited ones act.
 */
export function libraryVariables({ settings, rulesFile }: JobOptions): Variables {
  return { ...settingsAsEnvironment(settings), HPCR_RULES: encodeRules(rulesFile?.rules ?? []) };
}
