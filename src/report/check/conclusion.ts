// The verdict in a sentence, and why the exit status is what it is.
import { groupedBy } from '../../base/grouped.ts';
import { counted, listed, shortened } from '../../base/units.ts';
import { isBroken } from '../../measure/check/entry.ts';
import type { CheckResult, RowVerdict } from '../../measure/check/result.ts';
import { isComparison } from './columns.ts';
import { happening, rowsOfWorkingJobs } from './failures.ts';

export interface Conclusion {
  word: CheckResult['verdict'] | 'saved' | 'measured';
  /** Whole sentences but for the first capital, to follow the word and a colon. */
  text: string;
}

const TALLIES: [RowVerdict, (count: number) => string][] = [
  ['regression', (count) => `${counted(count, 'row')} regressed`],
  ['inconclusive', (count) => `${counted(count, 'row')} ${count === 1 ? 'is' : 'are'} undecided`],
  ['improvement', (count) => `${counted(count, 'row')} improved`],
  ['pass', (count) => `${counted(count, 'row')} passed`],
];

function findings(result: CheckResult): string {
  const failures = [...groupedBy(result.failures, happening)].map(
    ([what, some]) => `${listed(some.map(({ job }) => shortened(job)))} ${what}`,
  );
  const byVerdict = groupedBy(rowsOfWorkingJobs(result), ({ verdict }) => verdict);
  const tallies = TALLIES.flatMap(([verdict, say]) => {
    const rows = byVerdict.get(verdict);
    return rows ? [say(rows.length)] : [];
  });
  return [...failures, tallies.join(', ')].filter(Boolean).join('; ') || 'no row was judged';
}

function statusCause({ exit_code, verdict, failures }: CheckResult): string {
  if (exit_code === 0)
    return verdict === 'pass' ? '' : ', as only --fail-on-inconclusive makes this fail';
  if (exit_code !== 1) return failures.length > 0 ? ', for a job that could not be measured' : '';
  if (verdict === 'inconclusive') return ', because of --fail-on-inconclusive';
  return failures.some(isBroken) ? ', for a broken job' : ', for a confirmed regression';
}

function uncompared({ mode, base, rows }: CheckResult): Conclusion {
  const count = counted(rows.filter(({ value }) => value !== null).length, 'row');
  return mode === 'save' && base
    ? { word: 'saved', text: `${count} in ${base.name}. Compare with --baseline ${base.name}.` }
    : {
        word: 'measured',
        text: `${count}, compared with nothing. For a verdict, add --against REF or --baseline FILE.`,
      };
}

/** `hasLostFile`: an output could not be written, which turns status 0 into 2. */
export function conclusionOf(result: CheckResult, hasLostFile = false): Conclusion {
  const { exit_code, mode, verdict, failures } = result;
  const lost = hasLostFile && exit_code === 0 && ' Exit status 2, for a file that was not written.';
  if (!isComparison(result) && exit_code === 0 && failures.length === 0) {
    const { word, text } = uncompared(result);
    return { word, text: text + (lost || '') };
  }
  const unsaved = mode === 'save' && exit_code !== 0 ? ' Nothing was saved.' : '';
  const status = lost || ` Exit status ${exit_code}${statusCause(result)}.`;
  return { word: verdict, text: `${findings(result)}.${unsaved}${status}` };
}
