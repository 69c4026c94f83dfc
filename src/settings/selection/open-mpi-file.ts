// The file of `hpcrun tune --open-mpi`: tuned's rules, below comments that say the same in hpcrun's
// form. A later tuning revises those, and writes the numbers anew.
import { parseCollRules } from './read.ts';
import { tunedLines } from './tuned-ways.ts';

const HEADING = "# Rules for Open MPI's tuned component, which `hpcrun tune` made from these:";
const QUOTE = '#|';
const COMMENT_COLUMN = 20;

export function openMpiFileFrom(source: string): string {
  const quoted = source
    .trimEnd()
    .split('\n')
    .map((line) => `${QUOTE} ${line}`.trimEnd());
  const rules = tunedLines(parseCollRules(source).rules).map(
    ({ numbers, comment }) => `${numbers.join(' ').padEnd(COMMENT_COLUMN)} # ${comment}`,
  );
  return `${[HEADING, ...quoted, ...rules].join('\n')}\n`;
}

/** Undefined unless writing it again would lose nothing. */
export function sourceOfOpenMpiFile(text: string): string | undefined {
  const source = text
    .split('\n')
    .flatMap((line) => (line.startsWith(QUOTE) ? line.slice(QUOTE.length + 1) : []))
    .join('\n');
  return openMpiFileFrom(source).trim() === text.trim() ? source : undefined;
}

export function parametersThatLoad(path: string): Record<string, string> {
  return { coll_tuned_use_dynamic_rules: '1', coll_tuned_dynamic_rules_filename: path };
}
