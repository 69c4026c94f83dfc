// From a file's text to a baseline, or to what it is instead and what to do about that.
import { messageOf } from '../../base/errors.ts';
import { printable } from '../../base/terminal.ts';
import { fieldOf } from '../../records/decode.ts';
import { asBaseline, BASELINE_FORMAT, type Baseline } from './baseline-schema.ts';

export interface Unusable {
  /** Follows the file's name. */
  problem: string;
  advice: string;
  /** It was a baseline or holds nothing, so nothing is lost by saving over it. */
  isReplaceable: boolean;
}

const SAVE = 'save a new one with `hpcrun check --save FILE`';
const SAVE_ELSEWHERE = 'save a baseline under another name with `hpcrun check --save`';
const OPENING = '{"format":1,"kind":"baseline"';
const CONFLICT = /^(<{7}|>{7})( |$)/m;

function damaged(problem: string, remedy = 'restore it from version control'): Unusable {
  return { problem, advice: `${remedy}, or ${SAVE}`, isReplaceable: true };
}

function foreign(problem: string, advice = `check the name, or ${SAVE_ELSEWHERE}`): Unusable {
  return { problem, advice, isReplaceable: false };
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function wasBaseline(text: string): boolean {
  if (/^\s*(\{|<{7})/.test(text) && /"kind"\s*:\s*"baseline"/.test(text)) return true;
  return OPENING.startsWith(text.replace(/[\s\0]+/g, ''));
}

function explainNoJson(text: string, reason: string): Unusable {
  // A crash can leave a file of zeros.
  if (!/[^\s\0]/.test(text)) return damaged('is empty');
  if (text.startsWith('version https://git-lfs.'))
    return foreign(
      'is a Git LFS pointer',
      'run `git lfs pull`, or in GitHub Actions give actions/checkout `lfs: true`',
    );
  if (!wasBaseline(text)) return foreign('is not a baseline, nor JSON');
  const conflict = CONFLICT.exec(text);
  if (conflict)
    return damaged(
      `has a merge conflict on line ${lineAt(text, conflict.index)}`,
      'take one side whole (`git checkout --ours FILE` or `--theirs`)',
    );
  const position = Number(/at position (\d+)/.exec(reason)?.[1]);
  if (/end of JSON/.test(reason) || position >= text.trimEnd().length)
    return damaged(`is cut short on line ${lineAt(text, text.trimEnd().length)}`);
  return damaged(
    Number.isNaN(position)
      ? `is damaged: ${printable(reason)}`
      : `is damaged: line ${lineAt(text, position)} is not JSON`,
  );
}

function explainOtherKind(json: unknown): Unusable {
  const kind = fieldOf(json, 'kind');
  if (kind === 'check') return foreign('is the result of a check, not a baseline', SAVE_ELSEWHERE);
  if (typeof kind === 'string' && fieldOf(json, 'id') && fieldOf(json, 'format'))
    return foreign(
      'is the record of one run, not a baseline',
      `give it to \`hpcrun compare\`, or ${SAVE_ELSEWHERE}`,
    );
  return foreign('is not a baseline');
}

export function parseBaseline(text: string): Baseline | Unusable {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    return explainNoJson(text, messageOf(error));
  }
  if (fieldOf(json, 'kind') !== 'baseline') return explainOtherKind(json);
  const format = fieldOf(json, 'format');
  if (typeof format === 'number' && format > BASELINE_FORMAT)
    return foreign(
      `is a baseline of format ${format}, and this hpcrun reads up to ${BASELINE_FORMAT}`,
      'upgrade hpcrun',
    );
  const baseline = asBaseline(json);
  return typeof baseline === 'string' ? damaged(`is damaged: ${baseline}`) : baseline;
}
