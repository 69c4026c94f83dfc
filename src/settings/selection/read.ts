// hpcrun's own rules file, which coll.rules names: `format 1` or 2, then one rule a line.
// Format 2 adds a rule's options, and `machine` lines.
import { Refusal } from '../../base/errors.ts';
import { counted } from '../../base/units.ts';
import { readUserText } from '../../base/user-file.ts';
import type { Finding } from '../findings.ts';
import { fullPath } from '../paths.ts';
import { guessRulesKind } from '../rules/kind.ts';
import { readAlgorithm, readBytes, readCollective, readLevel, readRanks } from './fields.ts';
import { machineIn } from './machine.ts';
import { isOption, readOptions } from './options.ts';
import { unreachableRules } from './reach.ts';
import type { Rule, RulesFile } from './rule.ts';
import { looksLikeCollRules } from './shape.ts';

export const NEWEST_FORMAT = 2;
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
  machine: string | undefined;
}

export interface Reading {
  rules: Rule[];
  findings: Finding[];
}

function error(line: number, message: string): Finding {
  return { severity: 'error', line, message };
}

/** Without the `machine` lines. Stops at the first rule past the limit. */
function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let machine: string | undefined;
  for (const [index, whole] of text.split('\n').entries()) {
    const content = whole.replace(/#.*/s, '').trim();
    const named = machineIn(whole);
    if (named !== undefined) machine = named;
    else if (content) lines.push({ line: index + 1, words: content.split(/\s+/), machine });
    if (lines.length > MOST_RULES + 1) break;
  }
  return lines;
}

function explainOtherFile(text: string): string {
  const kind = guessRulesKind(text);
  return kind
    ? `these are rules for Open MPI's ${kind === 'han' ? 'HAN' : kind}, not for hpcrun; name the file in ${KEYS_OF_OPEN_MPI[kind]}`
    : `this is not a rules file of hpcrun's, which has the line 'format 1' and then lines of ${FIELDS.join(' ')}`;
}

function readRule({ line, words, machine }: Line, format: number, findings: Finding[]): Rule[] {
  const extra = words.slice(FIELDS.length);
  if (words.length < FIELDS.length || !extra.every(isOption)) {
    const advice = words.length > FIELDS.length ? '; write sizes and ranges without spaces' : '';
    const message = `a rule is ${FIELDS.join(' ')}, and this line has ${counted(words.length, 'word')}${advice}`;
    findings.push(error(line, message));
    return [];
  }
  if (extra.length > 0 && format === 1) {
    findings.push(error(line, "a rule's options need format 2; write 'format 2' at the top"));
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
  const way = algorithm && field(5, () => readOptions(extra, { collective, level, algorithm }));
  if (!ranks || !bytes || !way) return [];
  return [{ collective, level, ranks, bytes, ...way, line, ...(machine ? { machine } : {}) }];
}

/** `text` is decoded. The findings are in the order of their lines. */
export function parseCollRules(text: string): Reading {
  const lines = linesOf(text);
  const [first] = lines;
  if (!first || !looksLikeCollRules(text))
    return { rules: [], findings: [error(first?.line ?? 1, explainOtherFile(text))] };
  const header = first.words.join(' ').toLowerCase();
  const format = Number(/^format (\d{1,9})$/.exec(header)?.[1]);
  if (format > NEWEST_FORMAT) {
    const message = `the file has format ${format}, but this hpcrun reads up to format ${NEWEST_FORMAT}; upgrade hpcrun`;
    return { rules: [], findings: [error(first.line, message)] };
  }
  const findings =
    format >= 1 ? [] : [error(first.line, "start the file with the line 'format 1'")];
  const body = header.startsWith('format') ? lines.slice(1) : lines;
  const rules = body.slice(0, MOST_RULES).flatMap((line) => readRule(line, format, findings));
  const excess = body[MOST_RULES];
  if (excess)
    findings.push(
      error(excess.line, `reading stops here: a file may have ${MOST_RULES} rules at most`),
    );
  // `hpcrun tune` leaves only its machine where nothing beat the defaults.
  if (body.length === 0 && !text.split('\n').some(machineIn))
    findings.push({ severity: 'warning', line: first.line, message: 'the file has no rules' });
  findings.push(...unreachableRules(rules));
  return { rules, findings: findings.toSorted((a, b) => a.line - b.line) };
}

/** `name` is the value of coll.rules. Refuses a file that cannot be read. */
export function readCollRules(name: string): RulesFile & Reading {
  const path = fullPath(name);
  return { path, ...parseCollRules(readUserText(path, 'rules file', LARGEST_COLL_RULES)) };
}
