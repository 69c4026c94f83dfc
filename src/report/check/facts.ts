// What was compared with what, where, and for how long.
import { counted, formatSeconds } from '../../base/units.ts';
import type { CheckResult } from '../../measure/check/result.ts';
import { describeCommit } from '../commit.ts';
import type { Fact } from '../lines.ts';
import { isComparison } from './columns.ts';
import { percentText } from './figures.ts';

function describeBase({ name, commit }: NonNullable<CheckResult['base']>, isFile: boolean): string {
  const brief = commit?.slice(0, 12);
  if (isFile) return `the baseline ${name}${brief ? `, saved at ${brief}` : ''}`;
  return !brief || commit?.startsWith(name) ? name : `${name}, which is ${brief}`;
}

export function factsOf(result: CheckResult): Fact[] {
  const { base, git, machine, mode, launches, seconds, budget_seconds, threshold } = result;
  const effort = [
    `${launchesText(launches)} in ${formatSeconds(seconds)}`,
    `budget ${Number(budget_seconds.toPrecision(6))} s`,
    ...(isComparison(result) ? [`threshold ${percentText(threshold)}`] : []),
  ];
  const facts: Fact[] = [
    ['now', git ? `the working tree at ${describeCommit(git)}` : 'the working tree'],
    ['machine', `${machine.host} (${machine.cpu}, ${counted(machine.cores, 'core')})`],
    ['effort', effort.join('; ')],
  ];
  if (base && isComparison(result))
    facts.unshift(['base', describeBase(base, mode === 'baseline')]);
  return facts;
}

export function launchesText(launches: number): string {
  return launches === 1 ? '1 launch' : `${launches} launches`;
}
