// hpcrun's own rules file, which coll.rules names: `format 1`, then one rule a line.
import { Refusal } from '../../base/errors.ts';
import { counted } from '../../base/units.ts';
import { readUserText } from '../../base/user-file.ts';
import type { Finding } from '../findings.ts';
import { fullPath } from '../paths.ts';
import { guessRulesKind } from '../rules/kind.ts';
import { readAlgorithm, readBytes, readCollective, readLevel, readRanks } from './fields.ts';
import { unreachableRules } from './reach.ts';
import type { Rule, RulesFile } from './rule.ts';
import { looksLikeCollRules } from './shape.ts';

const FORMAT = 1;
export const LARGEST_COLL_RULES = 1024 * 1024;
export const MOST_RULES = 1000;
const FIELDS = ['COLLECTIVE', 'LEVEL', 'RANKS', 'BYTES', 'ALGORITHM'];

const KEYS_OF_OPEN_MPI = {
  han: 'han.dynamic_rules_filename',
  tuned: 'mca.coll_tuned_dynamic_rules_filename',
};

interface Line {
  line: number;
  words: string[];
}

export interface Reading {
  rules: Rule[];
  findings: Finding[];
}

function error(line: number, message: string): Finding {
  return { severity: 'error', line, message };
}

/** Stops at the first rule past the limit. */
function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  for (const [index, whole] of text.split('\n').entries()) {
    const content = whole.replace(/#.*/s, '').trim();
    if (content) lines.push({ line: index + 1, words: content.split(/\s+/) });
    if (lines.length > MOST_RULES + 1) break;
  }
  return lines;
}

function explainOtherFile(text: string): string {
  const kind = guessRulesKind(text);
  return kind
    ? `these are rules for Open MPI's ${kind === 'han' ? 'HAN' : kind}, not for hpcrun; name the file in ${KEYS_OF_OPEN_MPI[kind]}`
    : `this is not a rules file of hpcrun's, which has the line 'format ${FORMAT}' and then lines of ${FIELDS.join(' ')}`;
}

function readRule({ line, words }: Line, findings: Finding[]): Rule[] {
  if (words.length !== FIELDS.length) {
    const advice = words.length > FIELDS.length ? '; write sizes and ranges without spaces' : '';
    const message = `a rule is ${FIELDS.join(' ')}, and this line has ${counted(words.length, 'word')}${advice}`;
    findings.push(error(line, message));
    return [];
  }
  const field = <Value>(index: number, read: (word: string) => Value): Value | undefined => {
    try {
      return read(words[index] ?? '');
    } catch (failure) {
      if (!(failure instanceof Refusal)) throw failure;
      findings.push(error(line, failure.message));
      return undefined;
    }
  };
  const [collective, level] = [field(0, readCollective), field(1, readLevel)];
  const [ranks, bytes] = [field(2, readRanks), field(3, readBytes)];
  if (!collective || !level) return [];
  const algorithm = field(4, (word) => readAlgorithm(word, collective, level));
  return ranks && bytes && algorithm ? [{ collective, level, ranks, bytes, algorithm, line }] : [];
}

/** `text` is decoded. The findings are in the order of their lines. */
export function parseCollRules(text: string): Reading {
  const lines = linesOf(text);
  const [first] = lines;
  if (!first || !looksLikeCollRules(text))
    return { rules: [], findings: [error(first?.line ?? 1, explainOtherFile(text))] };
  const header = first.words.join(' ').toLowerCase();
  const format = Number(/^format (\d{1,9})$/.exec(header)?.[1]);
  if (format > FORMAT) {
    const message = `the file has format ${format}, but this hpcrun reads format ${FORMAT}; upgrade hpcrun`;
    return { rules: [], findings: [error(first.line, message)] };
  }
  const findings =
    format === FORMAT ? [] : [error(first.line, `start the file with the line 'format ${FORMAT}'`)];
  const body = header.startsWith('format') ? lines.slice(1) : lines;
  const rules = body.slice(0, MOST_RULES).flatMap((line) => readRule(line, findings));
  const excess = body[MOST_RULES];
  if (excess)
    findings.push(
      error(excess.line, `reading stops here: a file may have ${MOST_RULES} rules at most`),
    );
  if (body.length === 0)
    findings.push({ severity: 'warning', line: first.line, message: 'the file has no rules' });
  findings.push(...unreachableRules(rules));
  return { rules, findings: findings.toSorted((a, b) => a.line - b.line) };
}

/** `name` is the value of coll.rules. Refuses a file that cannot be read. */
export function readCollRules(name: string): RulesFile & Reading {
  const path = fullPath(name);
  return { path, ...parseCollRules(readUserText(path, 'rules file', LARGEST_COLL_RULES)) };
}
