// Puts new rules into a rules file's text, and leaves the rest of it as it is.
import type { Collective, Level } from '../collectives.ts';
import { machineIn } from './machine.ts';
import { NEWEST_FORMAT, parseCollRules } from './read.ts';
import { includes, type Range, type Rule, shortSize, spellRule } from './rule.ts';

const HEADER = `format ${NEWEST_FORMAT}`;
const EMPTY_FILE = `# Rules for coll.rules: collective, level, ranks, bytes, algorithm.\n${HEADER}`;
/** Marks a rule of `hpcrun tune`, which a later one need not keep as a comment. */
const MEASURED = /# measured: /;

/** Calls for which earlier rules are to end. */
export interface Scope {
  collective: Collective;
  level: Level;
  ranks: number;
  bytes: Range;
  /** A rule that lies wholly outside this part of `bytes` stays. */
  measured?: Range;
}

export interface Revision {
  scopes: readonly Scope[];
  machine: string;
  /** A comment on the machine's line. */
  remark: string;
  rules: readonly { rule: Rule; finding: string }[];
}

function outside(whole: Range, hole: Range): Range[] {
  return [
    { least: whole.least, most: hole.least - 1 },
    { least: hole.most + 1, most: whole.most },
  ].filter(({ least, most }) => least <= most && least < Infinity);
}

function scopeOver(rule: Rule, scopes: readonly Scope[]): Scope | undefined {
  return scopes.find(
    ({ collective, level, ranks, bytes, measured = bytes }) =>
      collective === rule.collective &&
      level === rule.level &&
      includes(rule.ranks, ranks) &&
      measured.least <= rule.bytes.most &&
      rule.bytes.least <= measured.most,
  );
}

/** What is left of the rule for other ranks and sizes. */
export function remainsOf(rule: Rule, scopes: readonly Scope[]): Rule[] {
  const scope = scopeOver(rule, scopes);
  if (!scope) return [rule];
  const own = { least: scope.ranks, most: scope.ranks };
  return [
    // No rule is looked up for one rank.
    ...outside(rule.ranks, own).flatMap((ranks) => (ranks.most > 1 ? { ...rule, ranks } : [])),
    ...outside(rule.bytes, scope.bytes).map((bytes) => ({ ...rule, ranks: own, bytes })),
  ];
}

function withoutIdleMachines(lines: readonly string[]): string[] {
  const kept: string[] = [];
  let hasRules = false;
  for (const line of lines.toReversed()) {
    const isMachine = machineIn(line) !== undefined;
    if (!isMachine || hasRules) kept.push(line);
    hasRules = !isMachine && (hasRules || /^\s*[^#\s]/.test(line));
  }
  return kept.toReversed();
}

/** `text` is blank, or a rules file without errors. The new rules go last, where none shadows them. */
export function reviseRules(text: string, revision: Revision): { text: string; replaced: number } {
  const { scopes, machine, remark, rules } = revision;
  const before = text.trim() ? text : EMPTY_FILE;
  const ending = new Map(
    parseCollRules(before).rules.flatMap((rule) =>
      scopeOver(rule, scopes) ? [[rule.line, rule]] : [],
    ),
  );
  const kept = before.split('\n').flatMap((line, at) => {
    const rule = ending.get(at + 1);
    if (!rule) return line.replace(/^\s*format\s+\d+/i, HEADER);
    const remains = remainsOf(rule, scopes).map((one) => spellRule(one, shortSize));
    return MEASURED.test(line)
      ? remains
      : [`# replaced by hpcrun tune: ${line.trim()}`, ...remains];
  });
  const lines = [
    withoutIdleMachines(kept).join('\n').trimEnd(),
    '',
    `machine ${machine}  # ${remark}`,
    ...rules.map(({ rule, finding }) => `${spellRule(rule, shortSize)}  # measured: ${finding}`),
  ];
  return { text: `${lines.join('\n')}\n`, replaced: ending.size };
}
